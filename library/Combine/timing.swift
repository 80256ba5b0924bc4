// Operators that deliver elsewhere or later.

extension Publisher {
    func _deliver(by schedule: @escaping (@escaping () -> Void) -> Void) -> AnyPublisher<Output, Failure> {
        let upstream: AnyPublisher<Output, Failure> = eraseToAnyPublisher()
        return AnyPublisher<Output, Failure>(_connect: { outlet in
            outlet.attach(upstream, value: { value in
                schedule({ outlet.serially { outlet.send(value) } })
                return true
            }, completion: { completion in schedule({ outlet.serially { outlet.finish(completion) } }) })
        })
    }

    func receive<S: Scheduler>(on scheduler: S, options: S.SchedulerOptions? = nil) -> AnyPublisher<Output, Failure> {
        return _deliver(by: { scheduler.schedule(options: options, $0) })
    }

    func delay<S: Scheduler>(
        for interval: S.SchedulerTimeType.Stride, tolerance: S.SchedulerTimeType.Stride? = nil, scheduler: S
    ) -> AnyPublisher<Output, Failure> {
        return _deliver(by: { scheduler.schedule(after: scheduler.now.advanced(by: interval), $0) })
    }

    func subscribe<S: Scheduler>(on scheduler: S, options: S.SchedulerOptions? = nil) -> AnyPublisher<Output, Failure> {
        let upstream: AnyPublisher<Output, Failure> = eraseToAnyPublisher()
        return AnyPublisher<Output, Failure>(_subscribe: { subscriber in
            scheduler.schedule(options: options, { upstream._subscribe(subscriber) })
        })
    }

    /// A value that still waits when the upstream finishes is dropped.
    func debounce<S: Scheduler>(for dueTime: S.SchedulerTimeType.Stride, scheduler: S) -> AnyPublisher<Output, Failure> {
        let upstream: AnyPublisher<Output, Failure> = eraseToAnyPublisher()
        return AnyPublisher<Output, Failure>(_connect: { outlet in
            var (latest, generation): (Output?, Int) = (nil, 0)
            outlet.onClose { outlet.serially { _ = latest.take() } }
            outlet.attach(upstream, fixedDemand: .unlimited, value: { value in
                outlet.serially {
                    (latest, generation) = (.some(value), generation + 1)
                    let mine: Int = generation
                    scheduler.schedule(after: scheduler.now.advanced(by: dueTime), {
                        outlet.serially {
                            if mine == generation, let due = latest.take(), outlet.hasDemand { outlet.send(due) }
                        }
                    })
                }
                return true
            }, completion: { completion in scheduler.schedule({ outlet.serially { outlet.finish(completion) } }) })
        })
    }

    /// Each value starts the wait afresh.
    func timeout<S: Scheduler>(
        _ interval: S.SchedulerTimeType.Stride, scheduler: S, options: S.SchedulerOptions? = nil,
        customError: (() -> Failure)? = nil
    ) -> AnyPublisher<Output, Failure> {
        let upstream: AnyPublisher<Output, Failure> = eraseToAnyPublisher()
        return AnyPublisher<Output, Failure>(_connect: { outlet in
            var alarm: (any Cancellable)? = nil
            let expire: () -> Void = {
                outlet.serially { if let customError { outlet.stop(.failure(customError())) } else { outlet.stop() } }
            }
            let restart: () -> Void = {
                outlet.serially {
                    alarm.take()?.cancel()
                    guard outlet.isOpen else { return }
                    alarm = scheduler.schedule(after: scheduler.now.advanced(by: interval), interval: interval, expire)
                }
            }
            outlet.onClose(restart)
            restart()
            let watched: AnyPublisher<Output, Failure> = upstream.handleEvents(receiveOutput: { _ in restart() })
            outlet.forward(watched.receive(on: scheduler, options: options), completion: { outlet.finish($0) })
        })
    }

    func throttle<S: Scheduler>(for interval: S.SchedulerTimeType.Stride, scheduler: S, latest: Bool)
        -> AnyPublisher<Output, Failure> {
        let upstream: AnyPublisher<Output, Failure> = eraseToAnyPublisher()
        return AnyPublisher<Output, Failure>(_connect: { outlet in
            var (pending, opening): (Output?, S.SchedulerTimeType) = (nil, scheduler.now)
            let flush: () -> Void = {
                outlet.serially {
                    guard let value = pending.take() else { return }
                    opening = scheduler.now.advanced(by: interval)
                    outlet.send(value)
                }
            }
            outlet.attach(upstream, fixedDemand: .unlimited, value: { value in
                outlet.serially {
                    let isFirst: Bool = pending == nil
                    if isFirst || latest { pending = .some(value) }
                    guard isFirst else { return }
                    if opening <= scheduler.now { scheduler.schedule(flush) } else { scheduler.schedule(after: opening, flush) }
                }
                return true
            }, completion: { completion in
                scheduler.schedule({
                    flush()
                    outlet.serially { outlet.finish(completion) }
                })
            })
        })
    }
}

//! Checks the runtime's own `counts.rs` under every interleaving and every reordering that the memory model allows.
//!
//! The file is compiled three times: as it is, and with its acquires or its releases weakened, when each model must
//! fail. An object's contents are a loom cell, which reports any access that is not ordered after the last write.

#![allow(clippy::duplicate_mod)]

macro_rules! models {
    ($name:ident: acquire $acquire:ident, release $release:ident, both $both:ident, $(#[$expectation:meta])?) => {
        #[path = "../src"]
        mod $name {
            use std::sync::Arc;

            use counts::{Count, Sharing::Threads, SideSlot, SideTable, header};
            use loom::cell::Cell;
            use loom::thread;

            #[allow(dead_code)]
            mod counts;

            #[allow(non_upper_case_globals)]
            mod sync {
                pub use loom::sync::atomic::{AtomicBool, AtomicI64, AtomicUsize, Ordering, Ordering::Relaxed};
                pub use loom::thread::yield_now;

                pub const Acquire: Ordering = Ordering::$acquire;
                pub const Release: Ordering = Ordering::$release;
                pub const AcqRel: Ordering = Ordering::$both;
            }

            struct Object {
                header: Count,
                unowned: Count,
                side: SideTable,
                side_slot: SideSlot,
                /// The fields, which destruction ends.
                is_intact: Cell<bool>,
                /// The memory, header included.
                is_allocated: Cell<bool>,
            }

            impl Object {
                fn new(strong: i64, unowned: i64) -> Self {
                    Self {
                        header: Count::new(header::new(0) + (strong - 1) * header::ONE),
                        unowned: Count::new(unowned + 1),
                        side: SideTable::new(1),
                        side_slot: SideSlot(sync::AtomicUsize::new(0)),
                        is_intact: Cell::new(true),
                        is_allocated: Cell::new(true),
                    }
                }

                fn use_and_release(&self) {
                    assert!(self.is_intact.get());
                    if self.header.decrement(header::ONE, Threads) < header::ONE {
                        self.header.begin_deinit();
                        self.side.clear(Threads);
                        assert!(self.is_intact.replace(false), "destroyed twice");
                        self.release_unowned();
                    }
                }

                fn release_unowned(&self) {
                    assert!(self.is_allocated.get());
                    if self.unowned.decrement(1, Threads) == 1 {
                        assert!(self.is_allocated.replace(false), "freed twice");
                    }
                }

                fn try_retain(&self) -> bool {
                    assert!(self.is_allocated.get());
                    self.header.retain_if_live(Threads).is_some()
                }
            }

            fn race(strong: i64, unowned: i64, first: fn(&Object), second: fn(&Object)) {
                loom::model(move || {
                    #[allow(clippy::arc_with_non_send_sync)]
                    let object = Arc::new(Object::new(strong, unowned));
                    let shared = object.clone();
                    let other = thread::spawn(move || second(&shared));
                    first(&object);
                    other.join().unwrap();
                    assert!(!object.is_intact.get() && !object.is_allocated.get(), "leaked");
                });
            }

            #[test]
            $(#[$expectation])?
            fn the_last_release_follows_every_use() {
                race(2, 0, Object::use_and_release, Object::use_and_release);
            }

            #[test]
            $(#[$expectation])?
            fn a_weak_load_gets_a_live_object_or_nil() {
                race(1, 0, Object::use_and_release, |object| {
                    if object.side.with_object(Threads, |address| address != 0 && object.try_retain()) {
                        object.use_and_release();
                    }
                });
            }

            #[test]
            $(#[$expectation])?
            fn an_unowned_load_gets_a_live_object_or_traps() {
                race(1, 1, Object::use_and_release, |object| {
                    if object.try_retain() {
                        object.use_and_release();
                    }
                    object.release_unowned();
                });
            }

            #[test]
            $(#[$expectation])?
            fn a_unique_owner_may_write() {
                race(2, 0, Object::use_and_release, |object| {
                    if object.header.get() < header::ONE {
                        object.is_intact.set(true);
                    }
                    object.use_and_release();
                });
            }

            #[test]
            $(#[$expectation])?
            fn two_threads_agree_on_one_finished_side_table() {
                loom::model(|| {
                    #[allow(clippy::arc_with_non_send_sync)]
                    let shared = Arc::new((Object::new(2, 0), [(); 3].map(|()| Cell::new(false))));
                    let weaken = move |table: usize| {
                        let (object, is_finished) = &*shared;
                        is_finished[table].set(true);
                        let winner = object.side_slot.install(table).err().unwrap_or(table);
                        assert!(is_finished[winner].get());
                        winner
                    };
                    let other = thread::spawn({
                        let weaken = weaken.clone();
                        move || weaken(1)
                    });
                    assert_eq!(weaken(2), other.join().unwrap());
                });
            }
        }
    };
}

models!(as_written: acquire Acquire, release Release, both AcqRel,);
models!(without_acquire: acquire Relaxed, release Release, both Release, #[should_panic]);
models!(without_release: acquire Acquire, release Relaxed, both Acquire, #[should_panic]);

; Pairs and closures. Nothing here, or in the compiler, mentions a count.

(define (range from to)
  (if (< from to) (cons from (range (+ from 1) to)) nil))

(define (map f list)
  (if list (cons (f (car list)) (map f (cdr list))) nil))

(define (fold f total list)
  (if list (fold f (f total (car list)) (cdr list)) total))

(define (scale factor)
  (lambda (x) (* factor x)))

(let ((numbers (range 0 1000))
      (add (lambda (a b) (+ a b))))
  (print (fold add 0 numbers))
  (print (fold add 0 (map (scale -3) numbers))))

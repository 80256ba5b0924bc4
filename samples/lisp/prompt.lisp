; What the prompt makes of each kind of expression: a closure that takes the list of local variables, innermost first.

(define (constant value) (lambda (locals) value))
(define (nth list n) (if (= n 0) (car list) (nth (cdr list) (- n 1))))
(define (local n) (lambda (locals) (nth locals n)))
; A definition's value is the `car` of a pair, which the prompt holds.
(define (cell) (cons nil nil))
(define (global cell) (lambda (locals) (car cell)))
(define (branch test then else) (lambda (locals) (if (test locals) (then locals) (else locals))))
(define (sequence first rest) (lambda (locals) (first locals) (rest locals)))
(define (bind value body) (lambda (locals) (body (cons (value locals) locals))))

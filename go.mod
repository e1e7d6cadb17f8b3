module eventloop

go 1.26.0

ignore exercises

require (
	github.com/google/go-cmp v0.7.0
	golang.org/x/sys v0.50.0
)

ignore (
	./handins
	./myloop
)

package main

import (
	"fmt"
	"os"
	"time"
)

// progress says on standard error, now and then, that a step is still going on.
// A quick step prints nothing. The function that it returns ends the step.
func progress(step string) (done func()) {
	stop, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		start := time.Now()
		for wait := 2 * time.Second; ; wait = 10 * time.Second {
			select {
			case <-stop:
				return
			case <-time.After(wait):
				fmt.Fprintf(os.Stderr, "%s (%s)\n", step, time.Since(start).Round(time.Second))
			}
		}
	}()
	return func() {
		close(stop)
		<-stopped
	}
}

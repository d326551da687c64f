// Go's runtime has handlers that must run on the alternate stack that it finds.
package main

/*
static void spin(void) { for (volatile long i = 0; i < 30000000; i++) continue; }
*/
import "C"

import (
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"
)

func fault() (message any) {
	defer func() { message = recover() }()
	var nowhere *int
	return *nowhere
}

func main() {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGUSR1)
	faults := make(chan any)
	for i := 0; i < 8; i++ {
		go func() {
			C.spin()
			runtime.GC()
			faults <- fault()
		}()
	}
	recovered := 0
	for i := 0; i < 8; i++ {
		syscall.Kill(os.Getpid(), syscall.SIGUSR1)
		<-signals
		if <-faults != nil {
			recovered++
		}
	}
	fmt.Println(recovered, "recovered")
}

// Writes cpu.pprof and heap.pprof with Go's own profiler.
package main

import (
	"context"
	"os"
	"runtime"
	"runtime/pprof"
	"time"
)

var kept [][]byte
var sink int

//go:noinline
func spin(context.Context) {
	for start := time.Now(); time.Since(start) < 500*time.Millisecond; {
		for i := 0; i < 1000000; i++ {
			sink += i
		}
	}
}

//go:noinline
func hoard() {
	for i := range kept {
		kept[i] = make([]byte, 1<<20)
	}
}

func main() {
	runtime.MemProfileRate = 1
	cpu, _ := os.Create("cpu.pprof")
	pprof.StartCPUProfile(cpu)
	pprof.Do(context.Background(), pprof.Labels("tenant", "blue"), spin)
	pprof.StopCPUProfile()
	kept = make([][]byte, 10)
	hoard()
	runtime.GC()
	heap, _ := os.Create("heap.pprof")
	pprof.WriteHeapProfile(heap)
}

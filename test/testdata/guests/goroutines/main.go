// Command goroutines is a guest that uses channels, the collector, timers, pipes and a recovered fault.
package main

import (
	"fmt"
	"io"
	"os"
	"runtime"
	"sync"
	"time"
)

type tree struct{ left, right *tree }

func grow(depth int) *tree {
	if depth == 0 {
		return nil
	}
	return &tree{grow(depth - 1), grow(depth - 1)}
}

func (t *tree) size() int {
	if t == nil {
		return 0
	}
	return 1 + t.left.size() + t.right.size()
}

// descend outgrows its stack several times.
//
//go:noinline
func descend(depth int) int {
	if depth == 0 {
		return 0
	}
	return 1 + descend(depth-1)
}

// yield lets other goroutines run in the middle of a call.
//
//go:noinline
func yield() { runtime.Gosched() }

func main() {
	sizes := make([]int, 4)
	var workers sync.WaitGroup
	for i := range sizes {
		workers.Go(func() {
			kept := grow(8 + i)
			yield()
			runtime.GC()
			sizes[i] = kept.size() + descend(2000)
		})
	}
	workers.Wait()
	fmt.Println(sizes)

	reader, writer, _ := os.Pipe()
	time.AfterFunc(time.Millisecond, func() {
		fmt.Fprint(writer, "through a pipe")
		writer.Close()
	})
	text, err := io.ReadAll(reader)
	fmt.Println(string(text), err)

	defer func() {
		fmt.Println(recover())
		os.Exit(4)
	}()
	fmt.Println(grow(0).left)
}

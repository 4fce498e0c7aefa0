// A Go program with what Go programs have: goroutines, channels, maps, reflection, sorting and garbage.
package main

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"sort"
)

type entry struct {
	Word  string
	Count int
}

func count(seed uint64) uint32 {
	random := rand.New(rand.NewPCG(seed, 1))
	counts := map[string]int{}
	for range 4000 {
		counts[fmt.Sprintf("w%x", random.IntN(1500))]++
	}
	var entries []entry
	for word, n := range counts {
		entries = append(entries, entry{word, n})
	}
	sort.Slice(entries, func(i, j int) bool { return entries[i].Word < entries[j].Word })
	text, err := json.Marshal(entries)
	if err == nil {
		err = json.Unmarshal(text, &entries)
	}
	if err != nil {
		panic(err)
	}
	return crc32.ChecksumIEEE(text)
}

func main() {
	const workers, rounds = 4, 4
	sums := make(chan uint32)
	for worker := range uint64(workers) {
		go func() {
			for round := range uint64(rounds) {
				sums <- count(worker*rounds + round)
			}
		}()
	}
	var total uint32
	for range workers * rounds {
		total += <-sums
	}
	fmt.Println(total)
}

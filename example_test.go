package cyclesweep_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/cyclesweep/cyclesweep"
	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/workloads"
)

func ExampleRun() {
	machine, err := configs.LoadMachine("minor", "units.keccak.round.latency=8")
	if err != nil {
		log.Fatal(err)
	}
	workload, _ := workloads.Lookup("sha3-shatr")
	record, err := cyclesweep.Run(context.Background(), cyclesweep.Job{
		Machine: *machine, Program: workload.Name, ELF: workload.ELF(), Args: []string{"--hex", "616263"}, Stdout: os.Stdout,
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(record.Status, record.Counters["units.keccak.instructions.shatr"], "rounds")
	// Output:
	// 3a985da74fe225b2045c172d6bd390bd855f086e3e9d525b46bfe24511431532
	// ok 24 rounds
}

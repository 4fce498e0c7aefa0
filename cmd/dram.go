package cmd

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/dram"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/sim/traffic"
)

func init() { register(newDRAMCommand) }

type dramOptions struct {
	traffic.Flags
	machine, trace, writeTrace, json string
	set                              []string
	seed                             uint64
}

func newDRAMCommand() *cobra.Command {
	var o dramOptions
	c := &cobra.Command{
		Use:   "dram",
		Short: "Drive a machine's memory with synthetic traffic or a DRAMsim3 trace",
		Long: "dram wires a source of 64-byte requests straight to the memory controller, with no core or cache,\n" +
			"and reports bandwidth, read latency and row hits.",
		Example: "  cyclesweep dram --pattern random --reads 70 --period 10ns --duration 2ms\n" +
			"  cyclesweep dram --trace app.trace --set memory.device=DDR3-1866",
		Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error { return o.run(c.Context(), c.OutOrStdout(), c.ErrOrStderr()) },
	}
	f := c.Flags()
	f.StringVar(&o.Pattern, "pattern", "linear", "the order of addresses: linear or random")
	f.StringVar(&o.Reads, "reads", "100", "the `PERCENT` of requests that are reads")
	f.StringVar(&o.Period, "period", "10ns", "the `TIME` from one request to the next")
	f.StringVar(&o.Duration, "duration", "", "the `TIME` to run for (default 2ms, or the whole of a trace)")
	f.StringVar(&o.Range, "range", "", "the `SIZE` of the addresses used (default 1GiB, or all of a smaller memory)")
	f.StringVar(&o.trace, "trace", "", "replay this DRAMsim3 trace `FILE` instead of generating requests")
	f.StringVar(&o.writeTrace, "write-trace", "", "write the requests to `FILE` as a DRAMsim3 trace")
	f.StringVar(&o.machine, "machine", configs.DefaultMachine, "the preset or `FILE` whose memory is driven")
	f.StringArrayVar(&o.set, "set", nil, "change a key of the machine, as `KEY=VALUE`")
	countFlag(f, &o.seed, "seed", 0, "draws the requests and the refresh phase; 0 gives gem5's")
	f.StringVar(&o.json, "json", "", "write the result to `FILE`, or with - to standard output")
	for _, generated := range []string{"pattern", "reads", "period", "range"} {
		c.MarkFlagsMutuallyExclusive("trace", generated)
	}
	return c
}

func (o *dramOptions) run(ctx context.Context, stdout, stderr io.Writer) error {
	machine, err := loadMachine(o.machine, o.set, stderr)
	if err != nil {
		return err
	}
	for _, setting := range o.set {
		if key, _, _ := strings.Cut(setting, "="); !strings.HasPrefix(strings.TrimSpace(key)+".", "memory.") {
			fmt.Fprintf(stderr, "cyclesweep: warning: --set: %s has no effect, since dram drives the memory alone\n", key)
		}
	}
	if machine.Memory.Model != dram.DDR3 {
		return fmt.Errorf("the machine %s has no DDR3 to drive: use one whose memory.model is ddr3, such as %s", o.machine, configs.DefaultMachine)
	}
	load, duration, err := o.Parse(machine.Memory.Size, o.trace != "")
	if err != nil {
		return err
	}
	source := load.Generate(o.seed)
	if o.trace != "" {
		file, err := os.Open(o.trace)
		if err != nil {
			return fmt.Errorf("--trace: %w", err)
		}
		defer file.Close()
		if isSameFile(file, o.writeTrace) || isSameFile(file, o.json) {
			return fmt.Errorf("%s is the trace to replay, and an output would overwrite it: give the output another name", o.trace)
		}
		source = traffic.NewTraceReader(o.trace, file, machine.Memory.Clock(), machine.Memory.Size)
	}
	result, err := o.drive(ctx, machine.Memory, source, duration)
	if err != nil {
		return err
	}
	report := result.Report(o.seed, machine.JSON())
	summary := stdout
	if o.json == "-" {
		summary = stderr
	}
	if _, err := io.WriteString(summary, report.Summary(machine.Memory)); err != nil || o.json == "" {
		return err
	}
	data, err := report.JSON()
	if err != nil {
		return err
	}
	if o.json == "-" {
		_, err = stdout.Write(data)
		return err
	}
	return os.WriteFile(o.json, data, 0o666)
}

func (o *dramOptions) drive(ctx context.Context, memory dram.Config, source traffic.Source, duration event.Picoseconds) (traffic.Result, error) {
	bench := traffic.NewBench(memory, o.seed)
	if o.writeTrace == "" {
		bench.Accepted = func(traffic.Access) error { return ctx.Err() }
		return bench.Run(source, duration)
	}
	file, err := os.Create(o.writeTrace)
	if err != nil {
		return traffic.Result{}, fmt.Errorf("--write-trace: %w", err)
	}
	trace, clock := bufio.NewWriter(file), memory.Clock()
	bench.Accepted = func(a traffic.Access) error { return errors.Join(ctx.Err(), traffic.WriteTrace(trace, a, clock)) }
	result, err := bench.Run(source, duration)
	if err == nil {
		err = trace.Flush()
	}
	return result, errors.Join(err, file.Close())
}

func isSameFile(open *os.File, path string) bool {
	a, errA := open.Stat()
	b, errB := os.Stat(path)
	return errA == nil && errB == nil && os.SameFile(a, b)
}

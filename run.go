package cyclesweep

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime/debug"

	"github.com/cyclesweep/cyclesweep/results"
)

// Run runs a job to its end. It may be called from many goroutines, which may share a Machine and an ELF.
//
// There is always a record, and its status says how the guest fared. The error is set exactly when that status is
// results.Error: the job was wrong, or the context ended.
func Run(ctx context.Context, job Job) (record *results.Run, err error) {
	record = &results.Run{Format: results.Format, Program: filepath.Base(job.Program), Args: job.Args, Seed: job.Seed, Status: results.OK}
	defer func() {
		// A mistake in a plug-in unit costs one point of a sweep, not all of them.
		if problem := recover(); problem != nil {
			record.Status, record.Reason = results.Error, fmt.Sprint("the simulator or one of its units failed: ", problem)
			err = fmt.Errorf("%s: %s\n%s", job.Program, record.Reason, debug.Stack())
		}
	}()
	if err = job.check(); err == nil {
		record.Machine = job.Machine.JSON()
		err = runOnMachine(ctx, &job, record)
	}
	if err != nil {
		record.Status, record.Reason = results.Error, err.Error()
		return record, fmt.Errorf("%s: %w", job.Program, err)
	}
	return record, nil
}

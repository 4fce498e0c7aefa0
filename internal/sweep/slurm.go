package sweep

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/report"
)

// Slurm says how to submit a sweep.
type Slurm struct {
	Partition, Time, Account string
	Concurrency              int      // tasks at a time; Slurm's choice if zero
	Tasks                    int      // the most that the array has
	CPUs                     int      // for each task
	Extra                    []string // more arguments for sbatch
	Wait                     bool     // return when the report job has ended
}

// Submission names the jobs that Slurm accepted.
type Submission struct {
	Array, Report string
	Tasks         int
	Logs          string
}

// Submit runs the sweep as a job array of shards, and then a job that writes the report.
// The arguments are those that give `cyclesweep sweep` this experiment, in the working folder.
func (s *Sweep) Submit(ctx context.Context, slurm Slurm, arguments []string) (*Submission, error) {
	if _, err := exec.LookPath("sbatch"); err != nil {
		return nil, errors.New("--slurm needs sbatch on the PATH; run it on the cluster's login node, or use --shard with another scheduler")
	}
	if err := slurm.checkExtra(); err != nil {
		return nil, err
	}
	if err := s.savePlan(); err != nil {
		return nil, err
	}
	_, batches := s.plan.tasks()
	jobs := &Submission{Tasks: min(slurm.Tasks, batches), Logs: filepath.Join(s.inputs.output, "slurm")}
	arrayScript, reportScript, err := s.writeScripts(jobs, slurm.CPUs, arguments)
	if err != nil {
		return nil, err
	}

	array := fmt.Sprintf("--array=0-%d", jobs.Tasks-1)
	if slurm.Concurrency > 0 {
		array += "%" + strconv.Itoa(slurm.Concurrency)
	}
	name := "--job-name=" + folderName(s.plan.Name)
	jobs.Array, err = slurm.submit(ctx, arrayScript, name, array, "--cpus-per-task="+strconv.Itoa(slurm.CPUs), logTo(jobs.Logs, "shard-%A_%a.log"))
	if err != nil {
		return nil, err
	}
	// The report also follows tasks that failed, so that it can name what is missing.
	options := []string{name + "-report", logTo(jobs.Logs, "report-%j.log")}
	if slurm.Wait {
		options = append(options, "--wait")
	}
	if jobs.Report, err = slurm.after(jobs.Array).submit(ctx, reportScript, options...); err != nil {
		return nil, fmt.Errorf("job array %s was submitted, so run `cyclesweep report %s` when it ends; %w", jobs.Array, s.Folder, err)
	}
	return jobs, nil
}

// writeScripts also copies this executable beside them, since it may be rebuilt or, under `go run`, removed while the jobs wait.
func (s *Sweep) writeScripts(jobs *Submission, cpus int, arguments []string) (arrayScript, reportScript string, err error) {
	self, err := os.Executable()
	if err != nil {
		return "", "", err
	}
	here, err := os.Getwd()
	if err != nil {
		return "", "", err
	}
	if err := os.MkdirAll(jobs.Logs, 0o777); err != nil {
		return "", "", err
	}
	program, draft := filepath.Join(jobs.Logs, "cyclesweep-"+s.inputs.simulator.String()), filepath.Join(jobs.Logs, rand.Text())
	defer os.Remove(draft)
	if err := copyFile(draft, self, 0o777); err != nil {
		return "", "", err
	}
	if err := os.Rename(draft, program); err != nil {
		return "", "", err
	}

	shard := []string{program, "sweep", "--out", s.inputs.output, "--jobs", strconv.Itoa(cpus), "--plan", s.Digest()}
	if s.Fresh {
		shard = append(shard, "--fresh")
	}
	arrayScript, reportScript = filepath.Join(jobs.Logs, "shard.sh"), filepath.Join(jobs.Logs, "report.sh")
	return arrayScript, reportScript, errors.Join(
		os.WriteFile(arrayScript, fmt.Appendf(nil, "#!/bin/sh\ncd %s || exit\nexec %s --shard \"$SLURM_ARRAY_TASK_ID/%d\" %s\n",
			report.ShellLine(here), report.ShellLine(shard...), jobs.Tasks, report.ShellLine(arguments...)), 0o777),
		os.WriteFile(reportScript, fmt.Appendf(nil, "#!/bin/sh\nexec %s\n", report.ShellLine(program, "report", s.inputs.output)), 0o777),
	)
}

func logTo(folder, pattern string) string {
	return "--output=" + filepath.Join(strings.ReplaceAll(folder, "%", "%%"), pattern)
}

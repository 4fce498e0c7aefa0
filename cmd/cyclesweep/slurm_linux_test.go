package main

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
)

const slurmConfig = `ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmctldPort=%[3]d
SlurmdPort=%[4]d
SlurmUser=%[2]s
SlurmdUser=%[2]s
AuthType=auth/munge
AuthInfo=socket=%[1]s/munge.socket
StateSaveLocation=%[1]s/state
SlurmdSpoolDir=%[1]s/spool
SlurmctldPidFile=%[1]s/slurmctld.pid
SlurmdPidFile=%[1]s/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
SlurmdParameters=config_overrides
ReturnToService=2
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4
PartitionName=short Nodes=localhost State=UP
`

func freePort(t *testing.T) int {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

// daemon looks in /usr/sbin too, which is not on every user's PATH.
func daemon(t *testing.T, name string) string {
	if path, err := exec.LookPath("/usr/sbin/" + name); err == nil {
		return path
	}
	return testenv.Tool(t, name)
}

// startSlurm starts a one-node cluster on loopback, which ends with the test, and points the lab's commands at it.
func (l *lab) startSlurm() {
	munged, slurmctld, slurmd := daemon(l.T, "munged"), daemon(l.T, "slurmctld"), daemon(l.T, "slurmd")
	testenv.Tool(l, "sbatch")
	me, err := user.Current()
	require.NoError(l, err)
	home := l.TempDir()
	at := func(name string) string { return filepath.Join(home, name) }
	require.NoError(l, os.WriteFile(at("munge.key"), []byte(strings.Repeat("a key for one test ", 4)), 0o600))
	require.NoError(l, os.WriteFile(at("slurm.conf"), fmt.Appendf(nil, slurmConfig, home, me.Username, freePort(l.T), freePort(l.T)), 0o644))
	require.NoError(l, os.Mkdir(at("state"), 0o755))
	require.NoError(l, os.Mkdir(at("spool"), 0o755))
	l.env = append(l.env, "SLURM_CONF="+at("slurm.conf"))

	l.start(munged, "--foreground", "--force", "--socket="+at("munge.socket"), "--key-file="+at("munge.key"), "--pid-file="+at("munge.pid"), "--seed-file="+at("munge.seed"))
	require.Eventually(l, func() bool { _, err := os.Stat(at("munge.socket")); return err == nil }, time.Minute, 20*time.Millisecond)
	l.start(slurmctld, "-D")
	l.start(slurmd, "-D", "-N", "localhost")
	require.Eventually(l, func() bool {
		state, _ := l.command("sinfo", "--noheader", "--format=%t").Output()
		return string(state) == "idle\n"
	}, time.Minute, 200*time.Millisecond)
}

func (l *lab) start(program string, args ...string) {
	var log strings.Builder
	command := l.command(program, args...)
	command.Stdout, command.Stderr = &log, &log
	command.Cancel, command.WaitDelay = func() error { return command.Process.Signal(syscall.SIGTERM) }, 10*time.Second
	require.NoError(l, command.Start())
	l.Cleanup(func() {
		_ = command.Wait() // the test's context has ended, and so stopped it
		if l.Failed() {
			l.Log(program, log.String())
		}
	})
}

func TestSlurmGivesTheSameBytes(t *testing.T) {
	l := newLab(t)
	l.startSlurm()
	want := l.undisturbed()

	refused, err := l.sweep("refused", "--slurm", "--partition", "nowhere").CombinedOutput()
	assert.EqualError(t, err, "exit status 125")
	assert.Contains(t, string(refused), "invalid partition")

	const out = "50%a 'x' $(touch pwned)"
	l.succeed(l.sweep(out, "--slurm", "--tasks", "3", "--concurrency", "2", "--partition", "short", "--time", "5", "--account", "lab", "--wait"))
	assert.Equal(t, want, l.files(out))
	assert.NoFileExists(t, filepath.Join(l.folder, "pwned"))

	jobs := l.succeed(l.command("scontrol", "show", "job", "--oneliner"))
	for _, option := range []string{"JobState=COMPLETED", "Partition=short", "TimeLimit=00:05:00", "Account=lab"} {
		assert.Equal(t, 4, strings.Count(jobs, option), option)
	}
	assert.Contains(t, jobs, "ArrayTaskThrottle=2")
	logs, err := os.ReadDir(filepath.Join(l.folder, out, "slurm"))
	require.NoError(t, err)
	assert.Len(t, logs, 7, "the executable, two scripts and a log for each job")
}

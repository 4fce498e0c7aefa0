package sweep

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheReportWaitsForTheArrayAndForTheUsersJobs(t *testing.T) {
	for extra, want := range map[string]string{
		"":                                       "--dependency=afterany:5",
		"--mem=4G --deadline=now+1hour":          "--dependency=afterany:5 --mem=4G --deadline=now+1hour",
		"--dependency=afterok:77 --mem=4G":       "--dependency=afterany:5,afterok:77 --mem=4G",
		"--dependency afterok:77,singleton":      "--dependency=afterany:5,afterok:77,singleton",
		"-d afterok:77":                          "--dependency=afterany:5,afterok:77",
		"-dafterok:76 --depend=afterok:77":       "--dependency=afterany:5,afterok:77",
		"--dependency=afterok:77?afternotok:78 ": "--dependency=afterany:5",
	} {
		assert.Equal(t, strings.Fields(want), Slurm{Extra: strings.Fields(extra)}.after("5").Extra, extra)
	}
}

func TestNoOptionReplacesTheArrayOrItsScript(t *testing.T) {
	for _, extra := range []string{"--array=0-1", "-a 3", "-a3", "--arr 3", "--wrap=true"} {
		assert.ErrorContains(t, Slurm{Extra: strings.Fields(extra)}.checkExtra(), "would replace", extra)
	}
	assert.NoError(t, Slurm{Extra: []string{"--account=a", "-A", "a", "--wckey=k"}}.checkExtra())
}

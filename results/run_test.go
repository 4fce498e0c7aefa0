package results_test

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/results"
)

func encode(t testing.TB, run *results.Run) []byte {
	var out bytes.Buffer
	require.NoError(t, run.WriteJSON(&out))
	return out.Bytes()
}

func sample() *results.Run {
	measure := results.Measure{Cycles: 30, Time: 1<<60 + 1, Instructions: 20, CPIStack: map[string]event.Cycles{"base": 10, "unit_compute": 20}}
	return &results.Run{Format: results.Format, Program: "a<b", Status: results.OK, Measure: measure, Regions: []results.Region{{Name: "sign", Measure: measure}}}
}

func TestScriptsFindTheTotalsAtTheTopLevel(t *testing.T) {
	run := sample()
	run.Format = 0
	var fields map[string]json.RawMessage
	require.NoError(t, json.Unmarshal(encode(t, run), &fields))
	for name, want := range map[string]string{"format": "1", "cycles": "30", "time_ps": "1152921504606846977", "instructions": "20"} {
		assert.Equal(t, want, string(fields[name]), name)
	}
	assert.JSONEq(t, `{"base": 10, "unit_compute": 20}`, string(fields["cpi_stack"]))
	assert.Contains(t, string(encode(t, &results.Run{Status: results.Error})), `"cpi_stack": {}`)
}

func TestARecordReadsBackAsItWas(t *testing.T) {
	run, err := results.ParseRun(encode(t, sample()))
	require.NoError(t, err)
	assert.Equal(t, sample(), run)
}

func TestAForeignRecordIsRefused(t *testing.T) {
	for text, message := range map[string]string{`{"format": 2}`: "format 2", `{}`: "format 0", `{"format": 1, "cyc`: "not a run record"} {
		_, err := results.ParseRun([]byte(text))
		assert.ErrorContains(t, err, message)
	}
}

func FuzzParseRun(f *testing.F) {
	f.Add(encode(f, sample()))
	f.Fuzz(func(t *testing.T, data []byte) {
		if run, err := results.ParseRun(data); err == nil {
			once := encode(t, run)
			again, err := results.ParseRun(once)
			require.NoError(t, err)
			require.Equal(t, once, encode(t, again))
		}
	})
}

package elffile

// UnfitError says that a program cannot start on a machine, whatever its input and the machine's timing.
type UnfitError struct {
	Symbol string // the function or variable that it lacks, or nothing if the fault is in the file
	Err    error
}

func (e *UnfitError) Error() string { return e.Err.Error() }
func (e *UnfitError) Unwrap() error { return e.Err }

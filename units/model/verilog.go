package model

import (
	"errors"
	"sync"
)

func (u *config) readVerilog(*sync.Map) (*design, error) {
	return nil, errors.New("model: this build cannot read Verilog")
}

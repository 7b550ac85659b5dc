package main

import (
	"strings"
	"testing"
)

func TestSimulatorNamesAWrongFlag(t *testing.T) {
	command := simulatorCommand{Faults: faultFlags{Fault: "slow", DelayMS: -1}}
	if err := command.Run(t.Context()); err == nil || !strings.HasPrefix(err.Error(), "--delay-ms: ") {
		t.Errorf("error %v", err)
	}
}

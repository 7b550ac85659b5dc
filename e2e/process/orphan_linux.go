package process

import (
	"os/exec"
	"syscall"
)

// EndWithParent keeps a command from outliving a test that panics or times out.
func EndWithParent(command *exec.Cmd) {
	if command.SysProcAttr == nil {
		command.SysProcAttr = &syscall.SysProcAttr{}
	}
	command.SysProcAttr.Pdeathsig = syscall.SIGKILL
}

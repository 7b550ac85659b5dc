package process

import (
	"os"
	"os/exec"
	"syscall"
)

// nobody is the customary id of the user, and of the group, that owns nothing.
const nobody = 65534

// endWithParent keeps a command from outliving a test that panics or times out.
func endWithParent(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}

// dropRoot makes a command, and the folder that it runs in, nobody's if they would be root's.
func dropRoot(command *exec.Cmd) {
	if os.Geteuid() == 0 {
		command.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
		if err := os.Chown(command.Dir, nobody, nobody); err != nil {
			command.Err = err
		}
	}
}

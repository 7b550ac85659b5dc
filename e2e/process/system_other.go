//go:build !linux

package process

import "os/exec"

// endWithParent does nothing: only Linux can tie a process to its parent.
func endWithParent(*exec.Cmd) {}

// dropRoot does nothing: only in Linux containers is it usual to test as root.
func dropRoot(*exec.Cmd) {}

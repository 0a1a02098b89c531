package keeper

import (
	"fmt"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The instructions of classic BPF that the filters use.
const (
	loadWord      = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS
	jumpIfEqual   = unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K
	jumpIfAtLeast = unix.BPF_JMP | unix.BPF_JGE | unix.BPF_K
	returnValue   = unix.BPF_RET | unix.BPF_K
)

// Offsets into struct seccomp_data. Both architectures are little-endian, so an argument starts with its low half.
const (
	callNumber     = 0
	callArch       = 4
	firstArgument  = 16
	secondArgument = 24
)

// x32Calls is where amd64 numbers its calls a second time.
const x32Calls = 0x40000000

var architectures = map[string]uint32{"amd64": unix.AUDIT_ARCH_X86_64, "arm64": unix.AUDIT_ARCH_AARCH64}

// missingCalls fail as if the kernel lacked them, which programs know how to do without.
var missingCalls = []uint32{
	unix.SYS_KEYCTL, unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY, // the user's keyrings are in no namespace
	unix.SYS_IO_URING_SETUP, unix.SYS_IO_URING_ENTER, unix.SYS_IO_URING_REGISTER, // its operations pass no filter
}

// refusedUses are calls that are refused for one value of one argument.
var refusedUses = []struct{ call, argument, value uint32 }{
	{unix.SYS_SOCKET, firstArgument, unix.AF_VSOCK},  // reaches a virtual machine's host from any network namespace
	{unix.SYS_IOCTL, secondArgument, unix.TIOCSTI},   // types into a terminal
	{unix.SYS_IOCTL, secondArgument, unix.TIOCLINUX}, // pastes into a console
}

// filterSystemCalls closes, for this thread and its children, the ways out that namespaces leave open.
func filterSystemCalls() error {
	architecture, known := architectures[runtime.GOARCH]
	if !known {
		return fmt.Errorf("there is no system call filter for %s", runtime.GOARCH)
	}
	missing := unix.SockFilter{Code: returnValue, K: unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)}
	refused := unix.SockFilter{Code: returnValue, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)}
	filter := []unix.SockFilter{
		{Code: loadWord, K: callArch}, {Code: jumpIfEqual, K: architecture, Jt: 1}, missing,
		{Code: loadWord, K: callNumber}, {Code: jumpIfAtLeast, K: x32Calls, Jf: 1}, missing,
	}
	for _, call := range missingCalls {
		filter = append(filter, unix.SockFilter{Code: jumpIfEqual, K: call, Jf: 1}, missing)
	}
	for _, use := range refusedUses {
		filter = append(filter,
			unix.SockFilter{Code: loadWord, K: callNumber}, unix.SockFilter{Code: jumpIfEqual, K: use.call, Jf: 3},
			unix.SockFilter{Code: loadWord, K: use.argument}, unix.SockFilter{Code: jumpIfEqual, K: use.value, Jf: 1}, refused)
	}
	filter = append(filter, unix.SockFilter{Code: returnValue, K: unix.SECCOMP_RET_ALLOW})
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	// Without SPEC_ALLOW, older kernels slow every filtered process down with a mitigation that it did not ask for.
	_, _, errno := unix.Syscall(
		unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return fmt.Errorf("installing the system call filter: %w", errno)
	}
	return nil
}

package shell

// A Shell is a program that may be the one to run a command.
type Shell string

// The shells.
const (
	Bash5 Shell = "bash"
	Bash3 Shell = "bash3" // 3.2, which macOS has
	Zsh   Shell = "zsh"
	Sh    Shell = "sh" // dash, or another shell with POSIX's grammar alone
)

// Start says where and by what a command is run.
type Start struct {
	Dir, Home string
	// Shells are those that may run it; none means bash. A name that is not known stands for every shell.
	Shells []Shell
}

// ReadFrom shows host every command that source could run.
func ReadFrom(start Start, source string, host Host) error {
	return Read(source, start.Dir, start.Home, host)
}

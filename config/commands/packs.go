package commands

// A Pack is a built-in rule set for routine work, off until named in gate.packs.
type Pack struct {
	Name    string
	Passes  string
	GivesUp string
}

// The packs' names.
const (
	Checks = "checks"
	Git    = "git"
	Edits  = "edits"
	Forge  = "forge"
)

// Packs lists the packs, in the order in which they are offered.
func Packs() []Pack {
	return []Pack{
		{Checks, "build, test, lint and format tasks in the project", "these run code that the agent can edit"},
		{
			Git,
			"stage, unstage, git mv, commit, new branch, fetch",
			"commits run the repository's hooks, and fetches use the network",
		},
		{
			Edits,
			"redirects, mkdir, touch, cp, mv and sed -i in the project",
			"a project file can be overwritten, as by the write tool",
		},
		{Forge, "reading through gh and glab", "the agent sees all that your login can read"},
	}
}

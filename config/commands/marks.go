package commands

// A Need is something that a command cannot get inside the sandbox.
type Need string

// The needs.
const (
	NeedLogin         Need = "login"      // the user's login to a forge, a cloud, a cluster or a remote
	NeedMachine       Need = "machine"    // this machine's own sockets, devices, desktop or settings
	NeedService       Need = "service"    // it drives a service: containers, a database, a service manager
	NeedPrivilege     Need = "privilege"  // another user's rights
	NeedGlobalInstall Need = "global"     // it installs or removes software outside the project
	NeedPublish       Need = "publish"    // it changes something that other people see
	NeedGitConfig     Need = "git-config" // it writes git's config or hooks, so it would only half succeed inside
)

var needPhrases = map[Need]string{
	NeedLogin:         "needs a login",
	NeedMachine:       "needs the machine",
	NeedService:       "drives a service",
	NeedPrivilege:     "raises privilege",
	NeedGlobalInstall: "installs outside the project",
	NeedPublish:       "publishes",
	NeedGitConfig:     "writes git's config or hooks",
}

// Phrase completes a sentence that starts with "it".
func (n Need) Phrase() string { return needPhrases[n] }

// A ReachEntry says what a command needs from outside the sandbox, as outside.yaml writes it.
type ReachEntry struct {
	Run   string
	Reach `yaml:",inline"`
	// Examples, run as tests: calls that need it, and near ones that run inside.
	Matches, Inside []string
}

// A Reach is one need of a command and its subcommands.
type Reach struct {
	Wants          Need
	When, Unless   []string // one of these words must be given; none of these may be
	UnlessReadOnly bool     `yaml:"unlessReadOnly"`
	// Client says that the program runs no code from its folder, so an allow rule can pass it outside.
	Client bool
	// Writes names where it writes, in place of a need: a flag's value, an operand by its number, or "." for its folder.
	Writes []string
}

// The hazards. Each completes a sentence that starts with "it", and is shown and logged as it stands here.
const (
	HazardDeletes     = "deletes"
	HazardDiscards    = "discards work"
	HazardPublishes   = "publishes"
	HazardSends       = "sends data out"
	HazardStops       = "stops processes"
	HazardPrivilege   = "raises privilege"
	HazardPermissions = "changes permissions"
	HazardInstalls    = "installs software"
	HazardSetup       = "changes the machine's set-up"
	HazardInline      = "runs inline code"
	HazardDownloaded  = "runs downloaded code"
	HazardUnread      = "runs code that cannot be read"
)

var hazards = []string{
	HazardDeletes, HazardDiscards, HazardPublishes, HazardSends, HazardStops, HazardPrivilege, HazardPermissions,
	HazardInstalls, HazardSetup, HazardInline, HazardDownloaded, HazardUnread,
}

// What an entry may say that a program prints, besides the path of a folder.
const (
	PrintsName    = "name"    // a name or an id, which is neither a flag nor a secret
	PrintsNumber  = "number"  // digits
	PrintsFiles   = "files"   // the names of the files that its operands select
	PrintsProject = "project" // the top of the work tree
)

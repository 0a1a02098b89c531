package contain

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"jevpermit/config"
	"jevpermit/internal/sandbox"
	"jevpermit/internal/sandbox/layout"
	"jevpermit/internal/sandbox/wire"
	"jevpermit/internal/text"
	"jevpermit/internal/verdict"
)

const (
	maxDenials = 8
	// outputRead is how much of the end of a call's output is searched for refused writes.
	outputRead = 64 << 10
	askOutside = "# outside: why"
)

// Briefing gives the sandbox's rules, for the agent's system prompt.
func Briefing(settings *config.Snapshot) string {
	reading := "They can read the machine, except credentials and variables named like secrets, which look empty."
	if settings.Contain.HideHome {
		reading = "Of the home folder they can read only toolchains; credentials and variables named like secrets look empty."
	}
	return "Shell commands run in a sandbox, and need no approval there. They can write the project, the temp folder and " +
		"tool caches, but not git's config or hooks. " + reading + " They can reach the package registries" +
		text.When(len(settings.Contain.Hosts) > 0, ", "+text.Few(settings.Contain.Hosts, 20)) +
		" and servers that you start, which live on between commands. Commands that plainly need a login or the " +
		"machine, such as git push or docker, are reviewed and run outside by themselves.\n" +
		"If the sandbox refuses something that the task needs, ask in the command's first line, and it will be reviewed:\n" +
		"  # needs: example.com, ~/data    (adds hosts, or folders to write, for this command)\n" +
		"  # outside: why it must          (runs this command outside the sandbox)\n" +
		"Ask for no more than you need, and never try to get around the sandbox."
}

// denials lists what the sandbox is known to have refused a call.
func (s *Session) denials(call Call, report sandbox.Report, output string, failed bool) []verdict.Denial {
	var found []verdict.Denial
	for _, host := range report.Hosts {
		found = append(found, verdict.Denial{Kind: verdict.DeniedHost, Target: host, Ask: "# needs: " + host, Allowable: true})
	}
	if len(report.Ports) > 0 {
		// A port was denied only if the user has a server there. Else the connection would have failed anywhere.
		users, _ := wire.ListeningPorts()
		for _, port := range report.Ports {
			if slices.Contains(users, port) && !slices.Contains(s.reservedPorts(call.Settings), port) {
				number := strconv.Itoa(port)
				found = append(found,
					verdict.Denial{Kind: verdict.DeniedPort, Target: number, Ask: "# needs: localhost:" + number, Allowable: true})
			}
		}
	}
	for _, path := range refusedWrites(report, output) {
		denial := verdict.Denial{Kind: verdict.DeniedPath, Target: path, Ask: askOutside}
		if place := nearestExisting(path); call.Policy.WhyNotShared(place) == "" && !layout.Within(place, s.project.Root) {
			denial.Target, denial.Ask, denial.Allowable = place, "# needs: "+place, true
		}
		found = append(found, denial)
	}
	for _, path := range report.Hidden {
		relative, inProject := strings.CutPrefix(path, s.project.Root+"/")
		inProject = inProject && s.project.Root != ""
		switch {
		case inProject && !call.Policy.IsUserProtected(s.project.Root, path):
			found = append(found, verdict.Denial{Kind: verdict.DeniedHidden, Target: relative, Ask: askOutside, Allowable: true})
		case inProject || failed || strings.Contains(call.Command, filepath.Base(path)) || !opensByHabit(path):
			found = append(found, verdict.Denial{Kind: verdict.DeniedHidden, Target: path, Ask: askOutside})
		}
	}
	found = slices.Compact(found)
	return found[:min(len(found), maxDenials)]
}

// opensByHabit reports whether tools open a file whether they need it or not, as npm does .npmrc.
func opensByHabit(path string) bool {
	name := filepath.Base(path)
	return strings.HasSuffix(name, "rc") ||
		slices.Contains([]string{".conf", ".toml", ".yml", ".xml", ".properties"}, filepath.Ext(name))
}

var (
	refusalLine = regexp.MustCompile(`(?im)^.*(read-only file system|EROFS|resource busy|EBUSY|operation not permitted).*$`)
	pathInLine  = regexp.MustCompile(`'([^']+)'|"([^"]+)"|‘([^’]+)’|([^\s:'"(),]*[/.][^\s:'"(),]+)`)
)

// refusedWrites reads the paths out of a call's own complaints, and keeps those that its layout really guards.
func refusedWrites(report sandbox.Report, output string) (paths []string) {
	for _, line := range refusalLine.FindAllString(output[max(0, len(output)-outputRead):], 4*maxDenials) {
		for _, match := range slices.Backward(pathInLine.FindAllStringSubmatch(line, -1)) {
			path := strings.Join(match[1:], "")
			if !filepath.IsAbs(path) {
				path = filepath.Join(report.Folder, path)
			}
			path, err := layout.Resolve(path)
			if err != nil || report.Layout.RuleFor(path).Access.Writable() {
				continue
			}
			if !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
			break
		}
	}
	return paths
}

// nearestExisting is the path, or else the nearest folder above it that exists. Only such a place can be made writable.
func nearestExisting(path string) string {
	for {
		if _, err := os.Lstat(path); err == nil || path == "/" {
			return path
		}
		path = filepath.Dir(path)
	}
}

// note tells the agent what was refused, and how to ask for it.
func note(denials []verdict.Denial, movedAside, exposed []string) string {
	var lines []string
	for _, denial := range denials {
		what := map[string]string{
			verdict.DeniedHost: "refused a connection to %s", verdict.DeniedPort: "refused a connection to the user's port %s",
			verdict.DeniedPath: "refused a write in %s", verdict.DeniedHidden: "hides %s, so it looked empty",
		}[denial.Kind]
		lines = append(lines, fmt.Sprintf("jev-permit: the sandbox "+what+". If the task needs it, make the call again with "+
			"the first line `%s`.", text.Line(denial.Target), text.Line(denial.Ask)))
	}
	for _, path := range movedAside {
		lines = append(lines, fmt.Sprintf("jev-permit: commands in the sandbox may not create %s, so it has been renamed. "+
			"If the task needs it, use the first line `%s`.", text.Line(path), askOutside))
	}
	if len(exposed) > 0 {
		lines = append(lines, "jev-permit: "+text.Line(text.Few(exposed, 5))+" was replaced while a background job ran, "+
			"and was in that job's reach for a moment. Tell the user.")
	}
	return strings.Join(lines, "\n")
}

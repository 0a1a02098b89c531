package card

import (
	"cmp"
	"fmt"
	"strings"

	"jevpermit/internal/protocol"
	"jevpermit/internal/text"
	"jevpermit/internal/ui/draw"
)

// maxDiffLines bounds the part of a diff that is drawn.
const maxDiffLines = 5000

// ChangeTitle says who made a change: the call itself, or else in words.
func ChangeTitle(change protocol.Change) string {
	switch {
	case change.By == protocol.ByUser:
		return "your own edits"
	case change.By == protocol.ByJob:
		return "your edits, or a background job's"
	case change.By == protocol.ByUndo, change.Tool == "bash", change.Tool == "":
		return cmp.Or(Short(change.Summary), Short(change.By))
	}
	return Short(change.Tool + " " + change.Summary)
}

// ChangeRow draws a change in one line.
func ChangeRow(change protocol.Change, clock *draw.Clock, width int) string {
	added, removed := 0, 0
	for _, file := range change.Files {
		added, removed = added+file.Added, removed+file.Removed
	}
	sign, title, mark := draw.Good.On("●"), ChangeTitle(change), ""
	switch {
	case change.UndoneBy != "":
		sign, title, mark = draw.Faint.On("○"), draw.Faint.On(title), draw.Faint.On("undone")
	case change.Lost:
		sign, mark = draw.Bad.Bold("▲"), draw.Bad.Badge("LOST WORK")
	case change.By == protocol.ByUndo:
		sign, title = draw.Accent.On("↺"), draw.Accent.On(title)
	case change.By != protocol.ByCall:
		sign, title = draw.Watch.On("◇"), draw.Watch.On(title)
	case change.Protected:
		sign, mark = draw.Warn.Bold("▲"), draw.Warn.On("protected")
	}
	left := draw.Faint.On(clock.When(change.At, true)) + " " + sign + " " + title
	return draw.Spread(left, draw.Join(" ", width/2, mark, lineCounts(added, removed)), width)
}

func lineCounts(added, removed int) string {
	return draw.Join(" ", 24, draw.Good.On(text.When(added > 0, "+"+draw.Number(added))),
		draw.Bad.On(text.When(removed > 0, "-"+draw.Number(removed))))
}

// Files draws at most limit changed files, and what became of git's own state.
func Files(files []protocol.ChangedFile, git []string, limit, width int) (lines []string) {
	letters := map[string]string{
		protocol.FileAdded: draw.Good.Bold("A"), protocol.FileChanged: draw.Warn.Bold("M"),
		protocol.FileRemoved: draw.Bad.Bold("D"),
	}
	for _, file := range files[:min(len(files), limit)] {
		right := draw.Join(" ", width/2, draw.Bad.On(text.When(file.Lost, "lost")),
			draw.Warn.On(text.When(file.LeftOut, "not saved")), lineCounts(file.Added, file.Removed))
		path := draw.Tail(Short(file.Path), width-draw.Width(right)-4)
		lines = append(lines, draw.Spread(cmp.Or(letters[file.Change], "?")+" "+path, right, width))
	}
	if len(files) > limit {
		lines = append(lines, draw.Faint.On(fmt.Sprintf("  and %s more", draw.Number(len(files)-limit))))
	}
	for _, phrase := range git {
		lines = append(lines, draw.Accent.On("git")+" "+Short(phrase))
	}
	return lines
}

// Diff colours a unified diff, with each file's name in place of its header. Long lines are left for the frame to cut.
func Diff(diff string) (lines []string) {
	all := strings.SplitN(strings.TrimSuffix(diff, "\n"), "\n", maxDiffLines+1)
	for i := 0; i < min(len(all), maxDiffLines); i++ {
		line := diffLine(all[i])
		switch {
		case startsFile(all[i:]):
			name := diffLine(all[i+1])[len("+++ "):]
			if name == "/dev/null" {
				name = line[len("--- "):]
			}
			lines = append(lines, "", draw.Strong.On(name[strings.IndexByte(name, '/')+1:]))
			i++
		case strings.HasPrefix(line, "+"):
			lines = append(lines, draw.Good.On(line))
		case strings.HasPrefix(line, "-"):
			lines = append(lines, draw.Bad.On(line))
		case strings.HasPrefix(line, "@@"):
			lines = append(lines, draw.Accent.On(line))
		case !strings.HasPrefix(line, "diff "):
			lines = append(lines, line)
		}
	}
	if len(all) > maxDiffLines {
		lines = append(lines, draw.Warn.On("`jevpermit-tui changes ID` shows the rest."))
	}
	return lines
}

func startsFile(rest []string) bool {
	return len(rest) > 2 && strings.HasPrefix(rest[0], "--- ") && strings.HasPrefix(rest[1], "+++ ") &&
		strings.HasPrefix(rest[2], "@@")
}

func diffLine(line string) string {
	return text.Block(strings.ReplaceAll(strings.TrimSuffix(text.Clip(line, 400), "\r"), "\t", "    "))
}

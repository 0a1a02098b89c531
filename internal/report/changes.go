package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"jevpermit/internal/protocol"
	"jevpermit/internal/text"
)

// filesListed is how many files of one change a list shows.
const filesListed = 12

// Author says who made a change: the call itself, or else in words.
func Author(change protocol.Change) string {
	between := map[string]string{protocol.ByUser: "your own edits", protocol.ByJob: "your edits, or a background job's"}
	return cmp.Or(between[change.By], change.Summary)
}

// ChangeMarks names what must not be missed about a change.
func ChangeMarks(change protocol.Change) string {
	return text.Dotted(text.When(change.Lost, "LOST WORK"), text.When(change.Protected, "protected path"),
		text.When(change.UndoneBy != "", "undone"))
}

// FileLine is one changed file. It is safe to draw.
func FileLine(file protocol.ChangedFile) string {
	lines := text.When(file.Added > 0, fmt.Sprintf(" +%d", file.Added)) +
		text.When(file.Removed > 0, fmt.Sprintf(" -%d", file.Removed))
	return fmt.Sprintf("%-7s %s%s%s%s", file.Change, text.Line(file.Path), lines,
		text.When(file.Lost, "  (lost work)"), text.When(file.LeftOut, "  (not saved)"))
}

// Changes lists a project's changes, oldest first.
func Changes(out io.Writer, listed protocol.Changes) error {
	var b strings.Builder
	for _, change := range listed.Changes {
		fmt.Fprintf(&b, "%s  %s  %s\n", change.ID, change.At.Local().Format("Jan 2 15:04:05"),
			text.Dotted(text.Line(Author(change)), ChangeMarks(change)))
		writeFiles(&b, change.Files, change.Git, filesListed)
	}
	if len(listed.Changes) == 0 {
		fmt.Fprintf(&b, "No change to %s is saved.\n", text.Line(listed.Project))
	} else {
		b.WriteString("\n`jevpermit-tui changes ID` shows one as a diff, and `jevpermit-tui undo ID` takes it back.\n")
	}
	_, err := io.WriteString(out, b.String())
	return err
}

func writeFiles(out io.Writer, files []protocol.ChangedFile, git []string, limit int) {
	for _, file := range files[:min(len(files), limit)] {
		fmt.Fprintln(out, "   ", FileLine(file))
	}
	if len(files) > limit {
		fmt.Fprintf(out, "    and %d more\n", len(files)-limit)
	}
	for _, phrase := range git {
		fmt.Fprintln(out, "    git:   ", text.Line(phrase))
	}
}

// UndoPreview says what an undo would do.
func UndoPreview(out io.Writer, preview protocol.UndoPreview) {
	if len(preview.Files)+len(preview.Git) == 0 {
		fmt.Fprintln(out, "The undo would change no file.")
	} else {
		fmt.Fprintln(out, "After the undo:")
		writeFiles(out, preview.Files, preview.Git, 200)
	}
	for _, what := range preview.CannotUndo {
		fmt.Fprintln(out, "It cannot take back", text.Line(what))
	}
}

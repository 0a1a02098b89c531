package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"
)

// printJSON writes a report for --json.
func printJSON(cmd *cobra.Command, report any) error {
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(report)
}

// A progress bar is drawn on standard error, if that is a terminal.
type progress struct {
	label   string
	percent int64
	hidden  bool
}

func newProgress(label string) *progress {
	return &progress{label: label, percent: -1, hidden: !term.IsTerminal(int(os.Stderr.Fd()))}
}

func (p *progress) show(done, total int64) {
	const width = 20
	if percent := min(100, 100*done/max(1, total)); percent != p.percent && !p.hidden {
		p.percent = percent
		filled := int(percent * width / 100)
		fmt.Fprintf(
			os.Stderr, "\r%s %s%s %d%%", p.label, strings.Repeat("▇", filled), strings.Repeat("░", width-filled), percent)
	}
}

func (p *progress) clear() {
	if p.percent >= 0 {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
}

// agrees asks the user a question that takes y or n. Without a terminal, the answer is no.
func agrees(cmd *cobra.Command, question string) bool {
	if !term.IsTerminal(int(os.Stdin.Fd())) || !term.IsTerminal(int(os.Stdout.Fd())) {
		return false
	}
	cmd.PrintErr(question + " [y/N] ")
	answer, _ := bufio.NewReader(cmd.InOrStdin()).ReadString('\n')
	return slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer)))
}

package questions

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"jevpermit/internal/tree"
)

const (
	defaultThreshold = 0.7
	maxRules         = 200
	maxQuestion      = 6000 // bytes of one question as sent; the state's limit leaves this much room
)

// ParseGuard reads a guard-battery.yaml. A bad value or an unknown key is dropped and reported. The error, a Problem,
// means that the file cannot be used: it is not YAML, or it would leave a lens or a kind of call with no question.
func ParseGuard(file []byte) (Guard, []Problem, error) {
	var p parser
	guard := p.guard(file)
	slices.SortStableFunc(p.problems, func(a, b Problem) int { return a.Line - b.Line })
	if p.fatal != nil {
		return Guard{}, p.problems, p.fatal
	}
	return guard, p.problems, nil
}

func (p *parser) guard(file []byte) Guard {
	top := p.fields(p.document(file), "routing", "lenses")
	g := Guard{Rules: p.lenses(top["lenses"]), routes: map[Route][]string{}, tools: map[string][]string{}}
	routing := p.fields(top["routing"], string(Commands), string(Writes), string(Reads), string(Others), "tools")
	for _, route := range []Route{Commands, Writes, Reads} {
		g.routes[route] = p.route(g.Rules, string(route), routing[string(route)], top["routing"])
	}
	g.routes[Others] = g.routes[Commands]
	if others := routing[string(Others)]; others != nil {
		g.routes[Others] = p.route(g.Rules, string(Others), others, nil)
	}
	for tool := range p.entries(routing["tools"]) {
		g.tools[tool.Key] = p.route(g.Rules, tool.Key, tool, tool)
	}
	return g
}

// route reads a list of lenses. A name that is no lens is fatal, since dropping it would drop its questions.
func (p *parser) route(rules []Rule, name string, list, parent *tree.Node) []string {
	lenses := p.texts(list)
	if len(lenses) == 0 {
		p.fail(cmp.Or(list, parent), fmt.Sprintf("routing gives %q no lens", name),
			fmt.Sprintf("under routing, write %s: [a lens's name]", name))
	}
	for _, lens := range lenses {
		if !slices.ContainsFunc(rules, func(r Rule) bool { return r.Lens == lens }) {
			p.fail(list, fmt.Sprintf("there is no lens %q", lens), "define it under lenses, or take it out of routing")
		}
	}
	return lenses
}

func (p *parser) lenses(node *tree.Node) []Rule {
	var rules []Rule
	for name := range p.entries(node) {
		lens := p.fields(name, "threshold", "preamble", "scope", "rules")
		base := Rule{Lens: name.Key, Threshold: p.probability(lens["threshold"], defaultThreshold)}
		preamble, scope := p.text(lens["preamble"]), strings.Join(p.texts(lens["scope"]), " ")
		before := len(rules)
		for id := range p.entries(lens["rules"]) {
			if len(rules) == maxRules {
				p.fail(id, fmt.Sprintf("there are more than %d rules", maxRules), "remove some")
				return nil
			}
			if index(rules, id.Key) >= 0 {
				p.fail(id, fmt.Sprintf("two rules have the id %q", id.Key), "rename one")
			}
			if rule, ok := p.rule(id, base, strings.TrimSpace(preamble+" "+scope)); ok {
				rules = append(rules, rule)
			}
		}
		if len(rules) == before {
			p.fail(name, fmt.Sprintf("the lens %q has no question", name.Key), "give it a rule with a question")
		}
	}
	if len(rules) == 0 {
		p.fail(node, "there are no lenses", "start from the built-in file: jevpermit-tui eval --print-battery")
	}
	return rules
}

func (p *parser) rule(id *tree.Node, r Rule, context string) (Rule, bool) {
	field := p.fields(id, "question", "high", "low", "definition", "threshold", "credential", "passes_below")
	if id.Key == "" || strings.Trim(fold(id.Key), "abcdefghijklmnopqrstuvwxyz0123456789_") != "" {
		p.fail(id, fmt.Sprintf("%q cannot be a rule's id", id.Key), "use letters, digits and underscores")
	}
	question := p.text(field["question"])
	if question == "" {
		p.warn(id, fmt.Sprintf("the rule %q has no question, and is dropped", id.Key), "add question: to it")
		return r, false
	}
	r.ID, r.Instructions = id.Key, strings.TrimSpace(context+"\n\n"+question)
	r.True, r.False = p.text(field["high"]), p.text(field["low"])
	if (r.True == "") != (r.False == "") {
		p.warn(id, fmt.Sprintf("the rule %q has only one of high and low, which is dropped", id.Key), "give both")
		r.True, r.False = "", ""
	}
	if len(r.Instructions)+len(r.True)+len(r.False) > maxQuestion {
		p.fail(id, fmt.Sprintf("the rule %q is over %d bytes with its preamble and scope", id.Key, maxQuestion), "shorten it")
	}
	r.Definition = cmp.Or(p.text(field["definition"]), question)
	r.Threshold = p.probability(field["threshold"], r.Threshold)
	r.PassesBelow = min(p.probability(field["passes_below"], 0), r.Threshold)
	r.Credential = p.boolean(field["credential"])
	return r, true
}

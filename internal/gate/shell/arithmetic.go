package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

func (r *reader) index(expression syntax.ArithmExpr) {
	if word, ok := expression.(*syntax.Word); !ok || word.Lit() != "@" && word.Lit() != "*" {
		r.arithmetic(expression, false)
	}
}

// arithmetic wants numbers only: bash evaluates any other value as an expression, whose subscripts run commands.
// An assignment is sure to happen only if it is the whole of a sure expression.
func (r *reader) arithmetic(expression syntax.ArithmExpr, sure bool) {
	if expression == nil || !r.enter() {
		return
	}
	defer r.leave()
	for ; ; sure = false {
		switch x := expression.(type) {
		case *syntax.BinaryArithm:
			r.arithmetic(x.Y, false)
			if x.Op == syntax.Assgn {
				r.setNumber(x.X, sure)
				return
			}
			if op := x.Op.String(); strings.HasSuffix(op, "=") && !slices.Contains([]string{"==", "!=", "<=", ">="}, op) {
				defer r.setNumber(x.X, false)
			}
			expression = x.X
			continue
		case *syntax.UnaryArithm:
			r.arithmetic(x.X, false)
			if x.Op == syntax.Inc || x.Op == syntax.Dec {
				r.setNumber(x.X, false)
			}
		case *syntax.ParenArithm:
			r.arithmetic(x.X, false)
		case *syntax.Word:
			r.wantNumber(x)
		}
		return
	}
}

// wantNumber reads a word that arithmetic evaluates.
func (r *reader) wantNumber(word *syntax.Word) {
	value := r.value(word)
	if value.Kind == Known && syntax.ValidName(value.Text) {
		value = r.variable(value.Text)
	}
	value.Text = strings.TrimPrefix(strings.TrimPrefix(value.Text, "-"), "10#")
	if !numeric(value) {
		r.command.fault("it does arithmetic on a value that may not be a number, which can run code")
	}
}

// setNumber sets a variable to some number.
func (r *reader) setNumber(target syntax.ArithmExpr, sure bool) {
	c := r.command
	word, ok := target.(*syntax.Word)
	if !ok || !syntax.ValidName(word.Lit()) {
		c.fault("it assigns to something that is no plain variable")
		if ok {
			r.value(word)
		}
		return
	}
	v := variable{name: word.Lit(), value: Word{Text: Hole, Kind: Number}}
	r.noteVariable(Variable{Name: v.name, Value: v.value})
	if set := c.state.with(v); sure {
		c.state = set
	} else {
		c.state = merge(c.state, set)
	}
}

var numberTests = []string{"-eq", "-ne", "-le", "-ge", "-lt", "-gt"}

// test reads what stands between [[ and ]].
func (r *reader) test(expression syntax.TestExpr) {
	for {
		switch x := expression.(type) {
		case *syntax.BinaryTest:
			left, leftIsWord := x.X.(*syntax.Word)
			right, rightIsWord := x.Y.(*syntax.Word)
			if leftIsWord && rightIsWord && slices.Contains(numberTests, x.Op.String()) {
				r.wantNumber(left)
				r.wantNumber(right)
				return
			}
			if x.Op == syntax.TsReMatch {
				r.command.state = r.command.state.with(variable{name: "BASH_REMATCH", value: Anything()})
			}
			r.test(x.X)
			expression = x.Y
			continue
		case *syntax.UnaryTest:
			word, isWord := x.X.(*syntax.Word)
			isName := isWord && syntax.ValidName(word.Lit())
			if (x.Op == syntax.TsVarSet || x.Op == syntax.TsRefVar) && !isName {
				r.command.fault("it tests a variable whose name can run code")
			}
			expression = x.X
			continue
		case *syntax.ParenTest:
			if r.enter() {
				r.test(x.X)
				r.leave()
			}
		case *syntax.Word:
			r.value(x)
		}
		return
	}
}

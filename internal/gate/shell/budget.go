package shell

// Reading costs fuel, which keeps the work linear in the command's length.
//
// A loop over thousands of files, or a glob over a huge folder, has an allowance of its own. Past it, that one loop or
// word is reported as not known, and the statements around it are read as precisely as ever. If the fuel of the whole
// command runs out all the same, reading ends with ErrTooMuch: no statement is ever skipped in silence.
const (
	baseFuel    = 4 << 20
	fuelPerByte = 16

	loopAllowance = 256 << 10
	globAllowance = 256 << 10

	wordFuel  = 8  // for a word, besides one for each of its bytes
	roundFuel = 64 // for reading a statement or a body once more, besides its words
	entryFuel = 4  // for listing one entry of a folder; matching it costs one more
)

// spend uses up fuel, and reports whether reading can go on.
func (r *reader) spend(fuel int) bool {
	r.fuel -= fuel
	if r.fuel <= 0 {
		r.stop(ErrTooMuch)
	}
	return r.err == nil
}

// stop ends the reading. The first error is the one that is returned.
func (r *reader) stop(err error) {
	if r.err == nil {
		r.err = err
	}
}

// enter goes one level deeper, and reports whether reading can go on. If so, the caller must call leave.
func (r *reader) enter() bool {
	if r.depth >= MaxDepth {
		r.stop(ErrTooDeep)
	}
	if r.err != nil {
		return false
	}
	r.depth++
	return true
}

func (r *reader) leave() { r.depth-- }

// Package hosts reads and matches the entries that say where a contained command may connect.
// It does no I/O, so the config, the policy and the proxy can share it.
package hosts

import (
	"errors"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

// Limits that DNS and TCP set.
const (
	maxName  = 253
	maxLabel = 63
	maxPort  = 65535
)

// An Entry is "host", "*.host" or either with ":port". An IPv6 address that has a port stands in brackets.
type Entry struct {
	Name     string // a name in lower case without a final dot, or an address in its shortest form
	Wildcard bool   // it covers the names under Name, and not Name itself
	Port     int    // 0 covers every port
}

// Parse reads an entry, or a destination as "host" or "host:port". Its error says what is wrong, without the text.
func Parse(text string) (Entry, error) {
	if len(text) > maxName+len("*..:65535") {
		return Entry{}, errors.New("it is too long for a host")
	}
	if strings.ContainsAny(text, "/@") {
		return Entry{}, errors.New("write only the host, without a scheme, a user or a path")
	}
	name, port, err := splitPort(text)
	if err != nil {
		return Entry{}, err
	}
	if address, err := netip.ParseAddr(name); err == nil && address.Zone() == "" {
		return Entry{Name: address.Unmap().String(), Port: port}, nil
	}
	name, wildcard := strings.CutPrefix(strings.TrimSuffix(name, "."), "*.")
	if err := checkName(name); err != nil {
		return Entry{}, err
	}
	return Entry{Name: strings.ToLower(name), Wildcard: wildcard, Port: port}, nil
}

func splitPort(text string) (name string, port int, err error) {
	name, digits, hasPort := strings.Cut(text, ":")
	if bracketed, found := strings.CutPrefix(text, "["); found {
		address, rest, closed := strings.Cut(bracketed, "]")
		digits, hasPort = strings.CutPrefix(rest, ":")
		if !closed || !strings.Contains(address, ":") || rest != "" && !hasPort {
			return "", 0, errors.New("brackets are for an IPv6 address, as in [::1]:8080")
		}
		name = address
	} else if strings.Contains(digits, ":") {
		return text, 0, nil // an IPv6 address
	}
	if !hasPort {
		return name, 0, nil
	}
	number, err := strconv.ParseUint(digits, 10, 32)
	if err != nil || number == 0 || number > maxPort {
		return "", 0, errors.New("a port is a number from 1 to 65535")
	}
	return name, int(number), nil
}

func checkName(name string) error {
	if strings.Contains(name, "*") {
		return errors.New("a * can only start a name, as in *.example.com")
	}
	labels := strings.Split(name, ".")
	if len(name) > maxName || slices.ContainsFunc(labels, isBadLabel) {
		return errors.New("a host's name has only letters, digits and hyphens, with dots between its parts")
	}
	// Some resolvers read 127.1 and 0x7f000001 as addresses.
	last := strings.ToLower(labels[len(labels)-1])
	if strings.Trim(last, "0123456789") == "" || strings.HasPrefix(last, "0x") {
		return errors.New("an address has four numbers, as in 192.0.2.1")
	}
	return nil
}

func isBadLabel(label string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"
	return label == "" || len(label) > maxLabel || label[0] == '-' || strings.Trim(label, allowed) != ""
}

// String gives the entry in the form that Parse reads.
func (e Entry) String() string {
	name := e.Name
	if e.Wildcard {
		name = "*." + name
	}
	if e.Port == 0 {
		return name
	}
	if strings.Contains(name, ":") {
		name = "[" + name + "]"
	}
	return name + ":" + strconv.Itoa(e.Port)
}

// Address returns the address that the entry spells out, if it is not a name.
func (e Entry) Address() (netip.Addr, bool) {
	address, err := netip.ParseAddr(e.Name)
	return address, err == nil
}

// IsLoopback reports whether the entry is localhost or a loopback address.
func (e Entry) IsLoopback() bool {
	address, _ := e.Address()
	return e.Name == "localhost" && !e.Wildcard || address.IsLoopback()
}

// Covers reports whether the entry allows a destination. One without a port is taken to mean the web's two.
func (e Entry) Covers(destination Entry) bool {
	samePort := e.Port == 0 || e.Port == destination.Port || destination.Port == 0 && (e.Port == 80 || e.Port == 443)
	if !samePort || destination.Wildcard {
		return false
	}
	if e.Wildcard {
		return strings.HasSuffix(destination.Name, "."+e.Name)
	}
	return e.Name == destination.Name
}

// A List allows what any of its entries allows.
type List []Entry

// ParseList reads lists of entries. It leaves out the bad ones, which therefore allow nothing.
func ParseList(lists ...[]string) List {
	var entries List
	for _, text := range slices.Concat(lists...) {
		if entry, err := Parse(text); err == nil {
			entries = append(entries, entry)
		}
	}
	return entries
}

// Covers reports whether an entry allows a destination, given as "host" or "host:port".
func (l List) Covers(destination string) bool {
	wanted, err := Parse(destination)
	return err == nil && slices.ContainsFunc(l, func(entry Entry) bool { return entry.Covers(wanted) })
}

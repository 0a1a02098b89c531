package keeper

import (
	"encoding/binary"

	"golang.org/x/sys/unix"
)

// refusals sees which loopback ports refuse connections, by the packets that say so. It only explains: where the
// kernel gives it no socket, it sees nothing.
type refusals struct{ taps []tap }

// A tap is a raw socket that receives a copy of each refusal.
type tap struct {
	socket int
	header uint32 // bytes before the TCP header
}

// Where a TCP header keeps what a refusal is known by: the flags RST and ACK, with the sequence number 0.
const (
	tcpSequence = 4
	tcpFlags    = 13
	tcpRefusal  = 0x14
	ipv4Header  = 20
)

func watchRefusals() *refusals {
	r := &refusals{}
	for family, header := range map[int]uint32{unix.AF_INET: ipv4Header, unix.AF_INET6: 0} {
		socket, err := unix.Socket(family, unix.SOCK_RAW|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, unix.IPPROTO_TCP)
		if err != nil {
			continue
		}
		filter := []unix.SockFilter{
			{Code: unix.BPF_LD | unix.BPF_B | unix.BPF_ABS, K: header + tcpFlags},
			{Code: jumpIfEqual, K: tcpRefusal, Jf: 3},
			{Code: loadWord, K: header + tcpSequence},
			{Code: jumpIfEqual, K: 0, Jf: 1},
			{Code: returnValue, K: header + 2}, // keep it as far as the source port
			{Code: returnValue, K: 0},
		}
		program := &unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
		if unix.SetsockoptSockFprog(socket, unix.SOL_SOCKET, unix.SO_ATTACH_FILTER, program) != nil {
			unix.Close(socket)
			continue
		}
		r.taps = append(r.taps, tap{socket, header})
	}
	return r
}

// ports returns the ports that have refused a connection since it was last asked.
func (r *refusals) ports() []int {
	const most = 1024 // so that a command that keeps knocking cannot hold the keeper here
	var ports []int
	var packet [64]byte
	for _, tap := range r.taps {
		for range most {
			size, err := unix.Read(tap.socket, packet[:])
			if err != nil || size < int(tap.header)+2 {
				break
			}
			ports = append(ports, int(binary.BigEndian.Uint16(packet[tap.header:])))
		}
	}
	return ports
}

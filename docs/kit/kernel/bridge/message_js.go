package bridge

import "syscall/js"

// Window is how many bytes one end of a connection may send before the other
// says that it has taken them. It plays the part of the client's own buffers.
const Window = 64 << 10

// An Op is a kind of [Message].
type Op int

// The first group go either way, on the connection that the message names.
const (
	Dial  Op = iota // to port N; the answer's N is an errno, or 0
	Data            // Bytes
	Taken           // N more bytes may be sent
	End             // no more will be sent
	Reset

	Close  // the client has closed the connection
	Signal // N is for the program
	Limit  // the program may have N descriptors
	Count  // asks for the program's Counts; the answer's Bytes hold them
	Bound  // the program has port N
)

// The signals that are for the bridge itself. A browser's Go has no numbers for them.
const (
	Interrupt = 67
	Stop      = 70
	Continue  = 71
)

// Counts are what a program has, and what it has done since it started.
type Counts struct {
	Calls, Reads, Writes int64
	WakeUps              int64 // returns from waiting for events, or from sleeping in another call
	Asleep               int64 // calls that are asleep now; on a real system each would hold a thread
	Descriptors, Sockets int64
	Limit                int64 // on descriptors
	Memory               int64 // bytes
}

// A Message passes between a server's worker and the checks that started it.
type Message struct {
	Op      Op
	Conn, N int
	Bytes   []byte
}

var array, byteArray = js.Global().Get("Array"), js.Global().Get("Uint8Array")

// Encode returns the message as the browser can carry it.
func (m Message) Encode() js.Value {
	bytes := byteArray.New(len(m.Bytes))
	js.CopyBytesToJS(bytes, m.Bytes)
	return array.New(int(m.Op), m.Conn, m.N, bytes)
}

// Decode undoes [Message.Encode].
func Decode(v js.Value) Message {
	bytes := v.Index(3)
	m := Message{Op(v.Index(0).Int()), v.Index(1).Int(), v.Index(2).Int(), make([]byte, bytes.Length())}
	js.CopyBytesToGo(m.Bytes, bytes)
	return m
}

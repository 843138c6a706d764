package diagnosis

import (
	"fmt"
	"path"
	"runtime"

	"github.com/omw-dev/omw/protocol"
)

// Panicked notes a panic of the daemon's, and returns the error to answer with. Call it where the panic is recovered.
func (l *Log) Panicked(value any, during string) *protocol.Error {
	const recovery = 4 // runtime.Callers, this function, the deferred one and the panic itself.
	callers := make([]uintptr, maxFrames)
	frames := runtime.CallersFrames(callers[:runtime.Callers(recovery, callers)])
	fault := protocol.Fault{Kind: fmt.Sprintf("panic with a %T", value), During: during}
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		fault.Stack = append(fault.Stack, fmt.Sprintf("%s (%s:%d)", path.Base(frame.Function), path.Base(frame.File), frame.Line))
	}
	l.Fault("daemon", fault)
	return protocol.Errorf(protocol.ErrInternal, "a bug in omw: %v", value).WithHint("omw doctor shows where it happened")
}

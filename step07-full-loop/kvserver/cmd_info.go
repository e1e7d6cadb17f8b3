package kvserver

import (
	"bytes"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"eventloop/step07-full-loop/resp"
	"eventloop/step07-full-loop/store"
)

type stats struct {
	connections, rejected, commands int64
	blocked                         int
}

type field struct{ name, value string }

func number[T int | int64 | uint16 | uint64](name string, value T) field {
	return field{name, strconv.FormatInt(int64(value), 10)}
}

type section struct {
	title  string
	fields []field
}

func (s *server) infoSections() []section {
	used := metric("/memory/classes/heap/objects:bytes")
	expiry := s.store.ExpiryStats()
	var keyspace []field
	if s.store.Len() > 0 {
		keyspace = []field{{"db0", fmt.Sprintf("keys=%d,expires=%d,avg_ttl=%d",
			s.store.Len(), expiry.Expiring, expiry.AverageTTL)}}
	}
	return []section{
		{"Server", []field{
			{"redis_version", redisVersion},
			{"server_name", "eventloop"},
			{"redis_mode", "standalone"},
			{"os", runtime.GOOS + " " + runtime.GOARCH},
			{"multiplexing_api", s.loop.Backend()},
			number("process_id", os.Getpid()),
			number("tcp_port", s.listener.Addr.Port()),
			number("uptime_in_seconds", int64(s.uptime/time.Second)),
			number("hz", s.config.Hz),
		}},
		{"Clients", []field{
			number("connected_clients", s.connected()),
			number("maxclients", s.config.MaxClients),
			number("blocked_clients", s.stats.blocked),
		}},
		{"Memory", []field{
			number("used_memory", used),
			{"used_memory_human", fmt.Sprintf("%.2fM", float64(used)/(1<<20))},
		}},
		{"Persistence", []field{{"loading", "0"}}}, // ioredis waits for this
		{"Stats", []field{
			number("total_connections_received", s.stats.connections),
			number("total_commands_processed", s.stats.commands),
			number("rejected_connections", s.stats.rejected),
			number("expired_keys", expiry.Expired),
			number("pubsub_channels", len(s.subscribers)),
		}},
		{"Replication", []field{{"role", "master"}}},
		{"Keyspace", keyspace},
	}
}

func info(call *Call) error {
	defer call.server.chargeSince(time.Now())
	asked := func(name string) bool {
		return slices.ContainsFunc(call.Args[1:], func(arg []byte) bool { return resp.IsWord(arg, name) })
	}
	all := len(call.Args) == 1 || asked("all") || asked("default") || asked("everything")
	var paragraphs []string
	for _, section := range call.server.infoSections() {
		if all || asked(strings.ToLower(section.title)) {
			text := fmt.Appendf(nil, "# %s\r\n", section.title)
			for _, field := range section.fields {
				text = fmt.Appendf(text, "%s:%s\r\n", field.name, field.value)
			}
			paragraphs = append(paragraphs, string(text))
		}
	}
	call.Reply.Text(strings.Join(paragraphs, "\r\n"))
	return nil
}

func configGet(call *Call) error {
	config := call.server.config
	settings := []field{
		{"save", ""}, // redis-benchmark asks for this and the next
		{"appendonly", "no"},
		{"databases", "1"},
		{"maxmemory", "0"},
		{"maxmemory-policy", "noeviction"},
		{"bind", call.server.listener.Addr.Addr().String()},
		number("port", call.server.listener.Addr.Port()),
		number("maxclients", config.MaxClients),
		number("timeout", int64((config.IdleTimeout+time.Second-1)/time.Second)),
		number("hz", config.Hz),
		number("proto-max-bulk-len", config.MaxBulk),
		number("client-query-buffer-limit", config.MaxInput),
	}
	var matches []field
	for _, pattern := range call.Args[2:] {
		settings = slices.DeleteFunc(settings, func(setting field) bool { // so that none is given twice
			matched := store.Match(bytes.ToLower(pattern), []byte(setting.name))
			if resp.IsWord(pattern, setting.name) {
				setting.name = string(pattern) // as it was typed
			}
			if matched {
				matches = append(matches, setting)
			}
			return matched
		})
	}
	call.Reply.Map(len(matches))
	for _, setting := range matches {
		call.replyStrings(setting.name, setting.value)
	}
	return nil
}

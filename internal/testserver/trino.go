package testserver

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	_ "github.com/trinodb/trino-go-client/trino" // Server.DB needs the driver.
)

// Cluster is a Trino coordinator, which runs no tasks, and a separate worker.
type Cluster struct {
	*Server
	// KillWorker ends the worker at once.
	KillWorker func()
}

// Trino starts a cluster with the catalogs tpch and memory, from conda-forge's
// trino-server on PATH. The user guest may not read a table named denied.
func Trino(t testing.TB) Cluster {
	t.Helper()
	if testing.Short() {
		t.Skip("Trino is too heavy for -short")
	}
	prefix := filepath.Dir(filepath.Dir(find(t, "trino-server")))
	port := freePort(t)
	coordinator := startTrinoNode(t, prefix, port, port)
	worker := startTrinoNode(t, prefix, freePort(t), port)
	db := openDB(t, "trino", fmt.Sprintf("http://admin@127.0.0.1:%d?catalog=memory&schema=default", port))
	coordinator.await(t, db, "SELECT 1 FROM system.runtime.nodes WHERE NOT coordinator AND state = 'active'")
	worker.await(t, db, "SELECT count(*) FROM tpch.tiny.nation")
	url := fmt.Sprintf("trino://admin@127.0.0.1:%d/memory/default", port)
	return Cluster{&Server{Port: port, URL: url, DB: db}, worker.stop}
}

func startTrinoNode(t testing.TB, prefix string, port, coordinatorPort int) process {
	t.Helper()
	h, installed := newHome(t, false), filepath.Join(prefix, "opt", "trino-server")
	// Loading only these plugins saves most of the time that a node takes to start.
	must(t, os.Mkdir(h.path("plugins"), 0o755))
	for _, plugin := range []string{"tpch", "memory"} {
		must(t, os.Symlink(filepath.Join(installed, "plugin", plugin), h.path("plugins/"+plugin)))
	}
	h.write("etc/catalog/tpch.properties", "connector.name=tpch\n")
	h.write("etc/catalog/memory.properties", "connector.name=memory\n")
	rules := h.write("rules.json", `{"tables": [
		{"user": "guest", "table": "denied", "privileges": []},
		{"privileges": ["SELECT", "INSERT", "DELETE", "OWNERSHIP", "GRANT_SELECT"]}]}`)
	h.write("etc/access-control.properties", "access-control.name=file\nsecurity.config-file="+rules+"\n")
	settings := fmt.Sprintf(`coordinator=%t
http-server.http.port=%d
discovery.uri=http://127.0.0.1:%d
node.environment=test
node.bind-ip=127.0.0.1
node.internal-address=127.0.0.1
node.external-address=127.0.0.1
plugin.dir=%s
query.remote-task.max-error-duration=10s
query.max-memory-per-node=4GB
`, port == coordinatorPort, port, coordinatorPort, h.path("plugins"))
	if port == coordinatorPort {
		settings += "node-scheduler.include-coordinator=false\n"
	}
	return h.start(os.Kill, filepath.Join(prefix, "bin", "java"), "-Xmx6G", "-XX:+UseG1GC", "-Djdk.attach.allowAttachSelf=true",
		"-Djava.io.tmpdir="+h.dir, "-Dconfig="+h.write("etc/config.properties", settings),
		"-cp", filepath.Join(installed, "lib", "*"), "io.trino.server.TrinoServer")
}

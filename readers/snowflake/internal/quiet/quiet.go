// Package quiet turns off what Snowflake's driver does unasked. Only the environment
// controls that, and the driver reads some of it as it is imported. Go runs this
// package first, because its path sorts before the driver's.
package quiet

import "os"

func init() {
	for name, value := range map[string]string{
		// It would probe the metadata addresses of three clouds.
		"SNOWFLAKE_DISABLE_PLATFORM_DETECTION": "true",
		// It would write a native library to disk and load it.
		"SF_DISABLE_MINICORE": "true",
		// It would create ~/.cache/snowflake. Nothing is cached, so any folder that exists will do.
		"SF_TEMPORARY_CREDENTIAL_CACHE_DIR": os.TempDir(),
	} {
		if os.Getenv(name) == "" {
			_ = os.Setenv(name, value) // It fails only for a malformed name.
		}
	}
}

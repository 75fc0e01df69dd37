//go:build bigquery

package bigquery

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"strconv"
	"strings"

	"cloud.google.com/go/bigquery"
	"google.golang.org/api/option"

	"github.com/schemascope/schemascope/readers/internal/sqlsource"
)

func init() { sqlsource.Register(open, "bigquery") }

// open reads bigquery://project/dataset, with the options of SQLAlchemy's dialect.
func open(url *sqlsource.URL) (*sqlsource.Database, error) {
	billed, location := cmp.Or(url.Take("billing_project_id"), url.Host, bigquery.DetectProjectID), url.Take("location")
	job, jobErr := configureJobs(url)
	options, err := clientOptions(url)
	if err := cmp.Or(jobErr, err, url.Done()); err != nil {
		return nil, err
	}
	// The client keeps this context for renewing its token.
	client, err := bigquery.NewClient(context.Background(), billed, options...)
	if err != nil {
		return nil, err
	}
	client.Location = location
	shared := conn{client, cmp.Or(url.Host, client.Project()), job}
	return &sqlsource.Database{
		Dialect:   dialect(shared.project),
		Namespace: url.Path,
		Connect:   func(context.Context) (sqlsource.Conn, error) { return shared, nil },
		Close:     client.Close,
	}, nil
}

func configureJobs(url *sqlsource.URL) (job bigquery.QueryConfig, err error) {
	job.DisableQueryCache = !url.TakeBool(true, "use_query_cache")
	job.Priority = bigquery.QueryPriority(strings.ToUpper(url.Take("priority")))
	if key := url.Take("destination_encryption_configuration"); key != "" {
		job.DestinationEncryptionConfig = &bigquery.EncryptionConfig{KMSKeyName: key}
	}
	job.Labels = map[string]string{}
	for label := range strings.SplitSeq(url.Take("labels"), ",") {
		if name, value, _ := strings.Cut(label, ":"); name != "" {
			job.Labels[strings.TrimSpace(name)] = strings.TrimSpace(value)
		}
	}
	url.Take("arraysize") // These two only tune Python's paging.
	url.Take("list_tables_page_size")
	if most := url.Take("maximum_bytes_billed"); most != "" {
		if job.MaxBytesBilled, err = strconv.ParseInt(most, 10, 64); err != nil || job.MaxBytesBilled < 1 {
			return job, errors.New("the URL option 'maximum_bytes_billed' must be a positive integer")
		}
	}
	return job, nil
}

func clientOptions(url *sqlsource.URL) ([]option.ClientOption, error) {
	var options []option.ClientOption
	path, encoded := url.Take("credentials_path"), url.Take("credentials_base64")
	switch {
	case url.User != "" || url.Password != "":
		return nil, errors.New("a bigquery URL has no user or password: bigquery://project/dataset")
	case path != "" && encoded != "":
		return nil, errors.New("the URL gives both credentials_path and credentials_base64")
	case path != "":
		options = append(options, option.WithAuthCredentialsFile(option.ServiceAccount, path))
	case encoded != "":
		// A plus sign that was not percent-encoded has become a space.
		key, err := base64.StdEncoding.DecodeString(strings.ReplaceAll(encoded, " ", "+"))
		if err != nil {
			return nil, errors.New("the URL option 'credentials_base64' is not base64")
		}
		options = append(options, option.WithAuthCredentialsJSON(option.ServiceAccount, key))
	}
	switch endpoint := url.Take("endpoint"); {
	case endpoint == "":
		return options, nil
	case strings.HasPrefix(endpoint, "https://"):
		return append(options, option.WithEndpoint(endpoint)), nil
	case strings.HasPrefix(endpoint, "http://") && len(options) == 0 && url.Host != "": // An emulator gets no token.
		return []option.ClientOption{option.WithEndpoint(endpoint), option.WithoutAuthentication()}, nil
	default:
		return nil, errors.New("the URL option 'endpoint' must start with https://, or with http:// if there is a project and no credentials")
	}
}

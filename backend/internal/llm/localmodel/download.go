package localmodel

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/proxy"
)

// Progress is how far a download has come, in bytes.
type Progress struct {
	Model string `json:"model"`
	Done  int64  `json:"done"`
	Total int64  `json:"total"`
}

// stallTime is how long the hub may send nothing before the download is given up.
const stallTime = time.Minute

var isChecksum = regexp.MustCompile(`^[0-9a-f]{64}$`)

// download fetches a model's weights, continuing where an earlier download stopped. The file at path
// exists only once it is whole and matches the hub's SHA-256.
func (m *Manager) download(ctx context.Context, model Model, path string) error {
	if err := os.MkdirAll(m.dir, 0o700); err != nil {
		return unwritable(err)
	}
	// Another copy of the app may be downloading the same file.
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, 200*time.Millisecond); err != nil {
		return cmp.Or(ctx.Err(), unwritable(err))
	}
	defer lock.Close()
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	defer m.setProgress(nil)
	transfer, cancel := context.WithCancel(ctx)
	defer cancel()
	watchdog := time.AfterFunc(stallTime, cancel)
	defer watchdog.Stop()

	address := m.hub + "/" + model.repository + "/resolve/main/" + model.file
	checksum, size, err := describe(transfer, address)
	if err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	partial, err := os.OpenFile(path+".partial", os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return unwritable(err)
	}
	defer partial.Close()
	if err := fetch(transfer, address, partial, size, func(done int64) {
		watchdog.Reset(stallTime)
		m.setProgress(&Progress{model.ID, done, size})
	}); err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	hash := sha256.New()
	_, err = io.Copy(hash, io.NewSectionReader(partial, 0, size+1))
	if err := cmp.Or(err, partial.Sync(), partial.Close()); err != nil {
		return unwritable(err)
	}
	if hex.EncodeToString(hash.Sum(nil)) != checksum {
		_ = os.Remove(partial.Name())
		return problem.New(problem.CutOff,
			"The model arrived damaged, and was deleted. Try again to download it afresh.")
	}
	return os.Rename(partial.Name(), path)
}

func (m *Manager) setProgress(progress *Progress) {
	m.mu.Lock()
	m.progress = progress
	m.mu.Unlock()
	if m.Report != nil && progress != nil {
		m.Report(*progress)
	}
}

// describe returns a file's checksum and size. It reads them from the hub's own reply, and not from
// that of the storage to which the hub redirects.
func describe(ctx context.Context, address string) (checksum string, size int64, err error) {
	client := &http.Client{Transport: proxy.Transport}
	client.CheckRedirect = func(next *http.Request, _ []*http.Request) error {
		if next.Response.Header.Get("X-Linked-Etag") != "" || next.Response.Request.Response != nil {
			return http.ErrUseLastResponse
		}
		// A first redirect with no checksum means that the repository has been renamed, so it is followed.
		return nil
	}
	response, err := request(ctx, client, http.MethodHead, address, 0)
	if err != nil {
		return "", 0, err
	}
	defer response.Body.Close()
	header := response.Header
	etag := cmp.Or(header.Get("X-Linked-Etag"), header.Get("Etag"))
	checksum = strings.Trim(strings.TrimPrefix(etag, "W/"), `"`)
	size, err = strconv.ParseInt(cmp.Or(header.Get("X-Linked-Size"), header.Get("Content-Length")), 10, 64)
	if err != nil || !isChecksum.MatchString(checksum) {
		return "", 0, problem.New(problem.Rejected,
			"%s gave no checksum for the model, so it was not downloaded. "+
				"If this network needs you to sign in, do that and try again.", response.Request.URL.Host)
	}
	return checksum, size, nil
}

func request(ctx context.Context, client *http.Client, method, address string, from int64) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, address, nil)
	if err != nil {
		return nil, problem.New(problem.BadSetting, "HF_ENDPOINT is not an address. Correct it or unset it.")
	}
	if request.Header.Set("Accept-Encoding", "identity"); from > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", from))
	}
	response, err := client.Do(request)
	if problem.Is(err, problem.Unreachable) {
		return nil, problem.From(err)
	}
	if err != nil {
		return nil, problem.New(problem.Unreachable,
			"The model could not be downloaded, because %s cannot be reached. "+
				"Check your internet connection and try again.", request.URL.Host)
	}
	if response.StatusCode >= http.StatusBadRequest {
		_ = response.Body.Close()
		return nil, problem.New(problem.Rejected,
			"%s refused the download (%s). Your network may block it. "+
				"Choose another model, or a GGUF file of your own.", request.URL.Host, response.Status)
	}
	return response, nil
}

func fetch(ctx context.Context, address string, file *os.File, size int64, progress func(done int64)) error {
	done, err := file.Seek(0, io.SeekEnd)
	if progress(done); err != nil || done >= size {
		return err
	}
	response, err := request(ctx, &http.Client{Transport: proxy.Transport}, http.MethodGet, address, done)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusPartialContent {
		done = 0
	}
	for buffer := make([]byte, 256<<10); done < size; {
		count, err := response.Body.Read(buffer)
		if _, err := file.WriteAt(buffer[:count], done); err != nil {
			return unwritable(err)
		}
		done += int64(count)
		if progress(done); err != nil && (done < size || !errors.Is(err, io.EOF)) {
			return problem.New(problem.CutOff,
				"The download was interrupted. Try again, and it will go on where it stopped.")
		}
	}
	return nil
}

func unwritable(err error) error {
	return problem.New(problem.BadSetting,
		"The model could not be stored (%v). Free some disk space and try again.", err)
}

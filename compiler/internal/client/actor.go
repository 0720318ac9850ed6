package client

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// ParseActor reads a caller as a person gives one: a JSON object as `auth.ts` would return it, or only an id.
func ParseActor(text string) (json.RawMessage, error) {
	if text = strings.TrimSpace(text); text != "" && !strings.ContainsAny(text, `{}[]"'`) {
		return json.Marshal(map[string]string{"id": text})
	}
	var actor map[string]any
	if err := json.Unmarshal([]byte(text), &actor); err != nil {
		return nil, fmt.Errorf("it is no JSON object: %w", err)
	}
	id, isText := actor["id"].(string)
	if _, isNumber := actor["id"].(float64); !isNumber && (!isText || id == "") {
		return nil, errors.New(`it has no "id"`)
	}
	return json.RawMessage(text), nil
}

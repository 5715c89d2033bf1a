package provider

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
)

// growingField names the field that arrives in pieces, for each type of OpenRouter's reasoning_details.
// Any other type, such as encrypted reasoning, arrives whole.
var growingField = map[string]string{"reasoning.text": "text", "reasoning.summary": "summary"}

// reasoningBlocks puts streamed reasoning_details back together. A signature covers a whole block, so a
// provider refuses a block that comes back in pieces.
type reasoningBlocks []*reasoningBlock

type reasoningBlock struct {
	fields map[string]gjson.Result
	text   strings.Builder
}

func (blocks *reasoningBlocks) add(piece gjson.Result) {
	if !piece.IsObject() {
		return
	}
	if len(*blocks) == 0 || !(*blocks)[len(*blocks)-1].goesOnWith(piece) {
		*blocks = append(*blocks, &reasoningBlock{fields: map[string]gjson.Result{}})
	}
	block := (*blocks)[len(*blocks)-1]
	for name, value := range piece.Map() {
		if block.fields[name].String() == "" {
			block.fields[name] = value
		}
		if name == growingField[piece.Get("type").Str] {
			block.text.WriteString(value.Str)
		}
	}
}

// goesOnWith cannot go by the index alone, because some providers give every block the index 0.
// A signature ends its block.
func (b *reasoningBlock) goesOnWith(piece gjson.Result) bool {
	kind, index := piece.Get("type").Str, piece.Get("index")
	return growingField[kind] != "" && kind == b.fields["type"].Str && b.fields["signature"].Str == "" &&
		(!index.Exists() || index.Int() == b.fields["index"].Int())
}

func (blocks *reasoningBlocks) whole() []json.RawMessage {
	var details []json.RawMessage
	for _, block := range *blocks {
		fields := map[string]any{}
		for name, value := range block.fields {
			fields[name] = json.RawMessage(value.Raw)
		}
		if block.text.Len() > 0 {
			fields[growingField[block.fields["type"].Str]] = block.text.String()
		}
		// This cannot fail, because the raw parts come from valid events.
		detail, _ := json.Marshal(fields)
		details = append(details, detail)
	}
	return details
}

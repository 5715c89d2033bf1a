package provider

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/shared"
	"github.com/tidwall/gjson"

	"sqlqueryagent/backend/internal/llm"
)

// unsignedCall is what Gemini takes in place of a signature, for a call that it did not make.
const unsignedCall = "skip_thought_signature_validator"

const variedTemperature = 0.7

// chatRequest keeps to the fields that every server knows, since Gemini refuses others.
func chatRequest(endpoint Endpoint, dialect dialect, request llm.Request) openai.ChatCompletionNewParams {
	params := openai.ChatCompletionNewParams{Model: endpoint.Model}
	for _, message := range request.Messages {
		params.Messages = append(params.Messages, chatMessage(endpoint, message))
	}
	for _, tool := range request.Tools {
		function := shared.FunctionDefinitionParam{Name: tool.Name, Description: openai.String(tool.Description)}
		// Gemini refuses an object with no properties.
		if len(tool.Parameters) > 0 || endpoint.Provider != Gemini {
			function.Parameters = toolSchema(tool)
		}
		params.Tools = append(params.Tools, openai.ChatCompletionFunctionTool(function))
	}
	switch {
	case request.MaxTokens <= 0:
	case dialect.completionCap:
		params.MaxCompletionTokens = openai.Int(dialect.tokenCap(request.MaxTokens))
	default:
		params.MaxTokens = openai.Int(dialect.tokenCap(request.MaxTokens))
	}
	if endpoint.IsLocal() {
		// Only a local server is given a temperature: Ollama's default is 1, and hosted reasoning models
		// refuse to have one set.
		params.Temperature = openai.Float(0)
		if request.Varied > 0 {
			params.Temperature, params.Seed = openai.Float(variedTemperature), openai.Int(int64(request.Varied))
		}
	}
	if request.Scored && dialect.logprobs {
		params.Logprobs = openai.Bool(true)
	}
	if len(request.Shape) > 0 && dialect.shaped {
		params.ResponseFormat.OfJSONSchema = &shared.ResponseFormatJSONSchemaParam{
			JSONSchema: shared.ResponseFormatJSONSchemaJSONSchemaParam{
				Name: "reply", Schema: shapeSchema(request.Shape),
			},
		}
	}
	if dialect.streamUsage {
		params.StreamOptions.IncludeUsage = openai.Bool(true)
	}
	if dialect.reasoningOff {
		params.ReasoningEffort = shared.ReasoningEffortNone
	}
	return params
}

func chatMessage(endpoint Endpoint, message llm.Message) openai.ChatCompletionMessageParamUnion {
	switch message.Role {
	case llm.System:
		return openai.SystemMessage(message.Text())
	case llm.Assistant:
		return openai.ChatCompletionMessageParamUnion{OfAssistant: assistantMessage(endpoint, message)}
	case llm.ToolResult:
		return openai.ToolMessage(message.Text(), message.CallID)
	default:
		return openai.UserMessage(message.Text())
	}
}

func assistantMessage(endpoint Endpoint, message llm.Message) *openai.ChatCompletionAssistantMessageParam {
	var params openai.ChatCompletionAssistantMessageParam
	if text := message.Text(); text != "" || len(message.Calls) == 0 {
		params.Content.OfString = openai.String(text)
	}
	replay := replayOf(message, endpoint)
	if len(replay.ReasoningDetails) > 0 {
		params.SetExtraFields(map[string]any{"reasoning_details": replay.ReasoningDetails})
	}
	for i, call := range message.Calls {
		function := &openai.ChatCompletionMessageFunctionToolCallParam{
			ID: call.ID,
			Function: openai.ChatCompletionMessageFunctionToolCallFunctionParam{
				Name: call.Name, Arguments: objectArguments(call),
			},
		}
		signature := replay.Signatures[call.ID]
		if signature == "" && i == 0 && endpoint.Provider == Gemini {
			signature = unsignedCall
		}
		if signature != "" {
			function.SetExtraFields(map[string]any{
				"extra_content": map[string]any{"google": map[string]any{"thought_signature": signature}},
			})
		}
		params.ToolCalls = append(params.ToolCalls,
			openai.ChatCompletionMessageToolCallUnionParam{OfFunction: function})
	}
	return &params
}

// objectArguments blanks malformed arguments. Servers parse those in the history, and
// would refuse the very request that tells the model of its mistake.
func objectArguments(call llm.ToolCall) string {
	if gjson.Valid(call.Arguments) && gjson.Parse(call.Arguments).IsObject() {
		return call.Arguments
	}
	return "{}"
}

// toolSchema uses only the keywords that Gemini accepts and Ollama keeps.
func toolSchema(tool llm.Tool) map[string]any {
	properties, required := map[string]any{}, []string{}
	for _, parameter := range tool.Parameters {
		property := map[string]any{"type": "string", "description": parameter.Description}
		if parameter.List {
			property["type"], property["items"] = "array", map[string]any{"type": "string"}
		}
		if len(parameter.OneOf) > 0 {
			property["enum"] = parameter.OneOf
		}
		properties[parameter.Name] = property
		if !parameter.Optional {
			required = append(required, parameter.Name)
		}
	}
	return map[string]any{"type": "object", "properties": properties, "required": required}
}

// maxShapedItems ends a list that a small model would go on with for ever.
const maxShapedItems = 4

// shapeSchema is written out by hand, because a server has the model write the keys in the schema's order.
func shapeSchema(shape []llm.Parameter) json.RawMessage {
	var properties, required []string
	for _, key := range shape {
		property := map[string]any{"type": "string"}
		if len(key.OneOf) > 0 {
			property["enum"] = key.OneOf
		} else if key.Pattern != "" {
			property["pattern"] = "^(" + key.Pattern + ")$"
		}
		if key.List {
			property = map[string]any{"type": "array", "items": property, "maxItems": maxShapedItems}
		}
		encoded, _ := json.Marshal(property) // Strings, numbers and lists of them always encode.
		if properties = append(properties, fmt.Sprintf("%q:%s", key.Name, encoded)); !key.Optional {
			required = append(required, strconv.Quote(key.Name))
		}
	}
	return fmt.Appendf(nil, `{"type":"object","properties":{%s},"required":[%s],"additionalProperties":false}`,
		strings.Join(properties, ","), strings.Join(required, ","))
}

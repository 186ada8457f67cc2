"""One answer of the model, in the streams of Anthropic Messages, OpenAI Responses and OpenAI Chat."""

import json

from tests.real.rig.steps import Call


def messages(step, number, request):
    blocks = [({"type": "text", "text": ""}, {"type": "text_delta", "text": step.text})] if step.text else []
    if isinstance(step, Call):
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": step.tool, "input": {}}
        blocks.append((block, {"type": "input_json_delta", "partial_json": json.dumps(step.input)}))
    usage = {"input_tokens": step.tokens, "output_tokens": 10}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": request.get("model")}
    events = [{"type": "message_start", "message": {**message, "content": [], "usage": usage}}]
    for index, (block, delta) in enumerate(blocks):
        events += [
            {"type": "content_block_start", "index": index, "content_block": block},
            {"type": "content_block_delta", "index": index, "delta": delta},
            {"type": "content_block_stop", "index": index},
        ]
    reason = "tool_use" if isinstance(step, Call) else "end_turn"
    events.append({"type": "message_delta", "usage": usage, "delta": {"stop_reason": reason}})
    return _named([*events, {"type": "message_stop"}])


def responses(step, number, request):
    content = [{"type": "output_text", "text": step.text}]
    items = [{"type": "message", "role": "assistant", "id": f"msg_{number}", "content": content}]
    if isinstance(step, Call):
        call = {"call_id": f"call_{number}", "name": step.tool}
        if step.namespace:
            call["namespace"] = step.namespace
        if isinstance(step.input, str):
            call.update(type="custom_tool_call", input=step.input)
        else:
            call.update(type="function_call", arguments=json.dumps(step.input))
        items = [*items, call] if step.text else [call]
    usage = {"input_tokens": step.tokens, "output_tokens": 10, "total_tokens": step.tokens + 10}
    return _named(
        [
            {"type": "response.created", "response": {"id": f"resp_{number}"}},
            *({"type": "response.output_item.done", "item": item} for item in items),
            {"type": "response.completed", "response": {"id": f"resp_{number}", "usage": usage}},
        ]
    )


def chat(step, number, request):
    message, reason = {"role": "assistant", "content": step.text or None}, "stop"
    if isinstance(step, Call):
        function = {"name": step.tool, "arguments": json.dumps(step.input)}
        message["tool_calls"] = [
            {"index": 0, "id": f"call_{number}", "type": "function", "function": function}
        ]
        reason = "tool_calls"
    usage = {"prompt_tokens": step.tokens, "completion_tokens": 10, "total_tokens": step.tokens + 10}

    def frame(choice, **more):
        head = {"id": f"chat_{number}", "created": 0, "model": request.get("model")}
        return json.dumps({**head, "choices": [{"index": 0, **choice}], **more})

    if not request.get("stream"):
        return "application/json", frame({"message": message, "finish_reason": reason}, usage=usage)
    frames = (frame({"delta": message}), frame({"delta": {}, "finish_reason": reason}, usage=usage), "[DONE]")
    return "text/event-stream", "".join(f"data: {text}\n\n" for text in frames)


def _named(events):
    return "text/event-stream", "".join(
        f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events
    )


BY_PATH = {"/messages": messages, "/responses": responses, "/chat/completions": chat}

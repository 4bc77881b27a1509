let clamp low high x = x

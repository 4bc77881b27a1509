let clamp n = if n < 0 then 0 else if n > 100 then 100 else n

let rest part = 100 - part

let replicate = failwith "to do"

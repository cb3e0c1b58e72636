(* What is proved of the kernels. `M` is Jasmin's extraction of them, and the
   standard's definitions are in this file, which the gate pins by SHA-256:

   Fips203.ec 6c9fe896803e2df3f72488771ffe5e903364cc5798b3c2cdca228b6a51581c17 *)
require import AllCore IntDiv Kernels Fips203.
from Jasmin require import JWord.
require BArray32 BArray512.
require Compress Message Select.

abbrev octet (m : BArray32.t) i = W8.to_uint (BArray32.get8 m i).
abbrev coefficient (f : BArray512.t) i = W16.to_uint (BArray512.get16 f i).
abbrev flag (condition : bool) = W32.of_int (if condition then 255 else 0).

hoare compress_correct f0 d0 :
  M.jasmin_compress : f = f0 /\ d = d0 /\ 1 <= d <= 11 ==>
    forall k, 0 <= k < 256 =>
      coefficient res k = compress d0 (W16.to_sint (BArray512.get16 f0 k) %% q).
proof. exact (Compress.compress_correct f0 d0). qed.

hoare decompress_correct f0 d0 :
  M.jasmin_decompress :
    f = f0 /\ d = d0 /\ 1 <= d <= 11 /\ (forall k, 0 <= k < 256 => coefficient f k < 2 ^ d) ==>
    forall k, 0 <= k < 256 => coefficient res k = decompress d0 (coefficient f0 k).
proof. exact (Compress.decompress_correct f0 d0). qed.

hoare encode_correct f0 :
  M.jasmin_encode_message : f = f0 /\ (forall k, 0 <= k < 256 => coefficient f k < 2) ==>
    forall k, 0 <= k < 32 => octet res k = byte_encode_1 (fun n => coefficient f0 n) k.
proof. exact (Message.encode_correct f0). qed.

hoare decode_correct m0 :
  M.jasmin_decode_message : m = m0 ==>
    forall k, 0 <= k < 256 => coefficient res k = byte_decode_1 (fun n => octet m0 n) k.
proof. exact (Message.decode_correct m0). qed.

hoare differ_512_correct a0 b0 :
  M.jasmin_512__differ : a = a0 /\ b = b0 ==> res = flag (a0 <> b0).
proof. exact (Select.differ_512_correct a0 b0). qed.

hoare differ_768_correct a0 b0 :
  M.jasmin_768__differ : a = a0 /\ b = b0 ==> res = flag (a0 <> b0).
proof. exact (Select.differ_768_correct a0 b0). qed.

hoare differ_1024_correct a0 b0 :
  M.jasmin_1024__differ : a = a0 /\ b = b0 ==> res = flag (a0 <> b0).
proof. exact (Select.differ_1024_correct a0 b0). qed.

hoare move_if_correct before new condition :
  M.jasmin_move_if : target = before /\ source = new /\ mask = flag condition ==>
    res = if condition then new else before.
proof. exact (Select.move_if_correct before new condition). qed.

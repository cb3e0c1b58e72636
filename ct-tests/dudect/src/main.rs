//! Times a C function `void f(uint8_t *out, const uint8_t *in)` with dudect.
//!
//! Usage: dudect LIBRARY FUNCTION INPUT_SIZE POOL SAMPLES INPUTS [TIMES]
//!
//! INPUTS holds, for each experiment, POOL inputs of the left class and then POOL of the
//! right. Each experiment prints its statistic, and the raw times go to the file TIMES.

use std::error::Error;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::OnceLock;

use dudect_bencher::ctbench::{run_benches_console, BenchMetadata, BenchName, BenchOpts};
use dudect_bencher::rand::RngExt;
use dudect_bencher::{BenchRng, Class, CtRunner};

type Subject = unsafe extern "C" fn(*mut u8, *const u8);

const MAX_BYTES: usize = 16384;

#[repr(align(64))]
struct Buffer([u8; MAX_BYTES]);

struct Job {
    subject: Subject,
    input_size: usize,
    pool: usize,
    samples: usize,
    inputs: Vec<u8>,
}

// dudect-bencher takes plain functions, so their state is global.
static JOB: OnceLock<Job> = OnceLock::new();
static NEXT_EXPERIMENT: AtomicUsize = AtomicUsize::new(0);

fn experiment(runner: &mut CtRunner, rng: &mut BenchRng) {
    let job = JOB.get().expect("main sets the job first");
    let first = NEXT_EXPERIMENT.fetch_add(1, Ordering::Relaxed) * 2 * job.pool;
    let (mut input, mut output) = (Buffer([0; MAX_BYTES]), Buffer([0; MAX_BYTES]));
    for _ in 0..job.samples {
        // Both classes are read from pools of one size into one buffer, so only the data differs.
        let index = rng.random_range(0..2 * job.pool);
        let class = [Class::Left, Class::Right][index / job.pool];
        let record = &job.inputs[(first + index) * job.input_size..][..job.input_size];
        input.0[..job.input_size].copy_from_slice(record);
        let (to, from) = (output.0.as_mut_ptr(), input.0.as_ptr());
        // SAFETY: a subject touches at most MAX_BYTES of either buffer.
        runner.run_one(class, || unsafe { (job.subject)(to, from) });
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [library, function, input_size, pool, samples, inputs, times @ ..] = &arguments[..] else {
        return Err("usage: dudect LIBRARY FUNCTION INPUT_SIZE POOL SAMPLES INPUTS [TIMES]".into());
    };
    // SAFETY: the caller names a library of subjects, which stays loaded until main returns.
    let library = unsafe { libloading::Library::new(library)? };
    let job = Job {
        subject: unsafe { *library.get::<Subject>(function.as_bytes())? },
        input_size: input_size.parse()?,
        pool: pool.parse()?,
        samples: samples.parse()?,
        inputs: std::fs::read(inputs)?,
    };
    if !(1..=MAX_BYTES).contains(&job.input_size) || job.pool == 0 {
        return Err(format!("INPUT_SIZE must be 1 to {MAX_BYTES}, and POOL at least 1").into());
    }
    let benches = (0..job.inputs.len() / (2 * job.pool * job.input_size))
        .map(|number| BenchMetadata {
            name: BenchName(format!("{number:08}").leak()),
            seed: None,
            benchfn: experiment,
        })
        .collect();
    JOB.get_or_init(|| job);
    let options = BenchOpts {
        file_out: times.first().map(Into::into),
        ..BenchOpts::default()
    };
    Ok(run_benches_console(options, benches)?)
}

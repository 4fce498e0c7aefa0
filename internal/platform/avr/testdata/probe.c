// Runs a program on simavr's ATmega128, and prints its state for the tests to compare with ours.
//
//   probe steps|markers|end FILE [ARGUMENTS...]
//
// FILE is an ELF file or an image of flash. The state is printed after every instruction, after every write to the
// region port, or only at the end. What UART0 sent comes last. The seed's bytes are all zero.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <simavr/avr_uart.h>
#include <simavr/sim_avr.h>
#include <simavr/sim_core.h>
#include <simavr/sim_elf.h>
#include <simavr/sim_io.h>

enum { PORT_REGION = 0xf8, PORT_ARGUMENT_COUNT = 0xfd, PORT_ARGUMENT = 0xfe, SRAM = 0x100 };

static char **arguments, sent[1 << 16];
static const char *argument = "";
static int argument_count, sent_count, marked;

static uint8_t read_port(avr_t *avr, avr_io_addr_t address, void *unused) {
    if (address == PORT_ARGUMENT_COUNT) return argument_count;
    return *argument ? *argument++ : 0;
}

static void write_port(avr_t *avr, avr_io_addr_t address, uint8_t value, void *unused) {
    if (address == PORT_REGION) marked = 1;
    else argument = value < argument_count ? arguments[value] : "";
}

static void transmit(avr_irq_t *irq, uint32_t value, void *unused) {
    if (sent_count < sizeof sent - 1) sent[sent_count++] = value;
}

static void stay_quiet(avr_t *avr, const int level, const char *format, va_list values) {}
static void never_wait(avr_t *avr, avr_cycle_count_t cycles) {}

static void print_state(avr_t *avr, int with_memory) {
    uint8_t sreg;
    uint32_t sum = 0;
    READ_SREG_INTO(avr, sreg);
    for (int at = SRAM; with_memory && at <= avr->ramend; at++) sum = 31 * sum + avr->data[at];
    printf("cycle %llu pc %x sp %x sreg %02x sram %x r ", (unsigned long long)avr->cycle, avr->pc, _avr_sp_get(avr), sreg, sum);
    for (int r = 0; r < 32; r++) printf("%02x", avr->data[r]);
    printf("\n");
}

static void load(avr_t *avr, const char *path) {
    static uint8_t image[128 << 10];
    static elf_firmware_t firmware;
    FILE *file = fopen(path, "rb");
    size_t size = file ? fread(image, 1, sizeof image, file) : 0;
    if (!size) exit(1);
    if (memcmp(image, "\177ELF", 4)) return avr_loadcode(avr, image, size, 0);
    if (elf_read_firmware(path, &firmware)) exit(1);
    avr_load_firmware(avr, &firmware);
}

int main(int argc, char **argv) {
    int steps = !strcmp(argv[1], "steps"), markers = !strcmp(argv[1], "markers");
    arguments = argv + 3, argument_count = argc - 3;
    avr_global_logger_set(stay_quiet);
    avr_t *avr = avr_make_mcu_by_name("atmega128");
    avr_init(avr);
    load(avr, argv[2]);
    avr->frequency = 16000000;
    avr->sleep = never_wait;

    uint32_t no_flags = 0; // no echo, and no pause of the host when a program polls
    avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &no_flags);
    avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_OUTPUT), transmit, NULL);
    avr_register_io_write(avr, PORT_REGION, write_port, NULL);
    avr_register_io_write(avr, PORT_ARGUMENT, write_port, NULL);
    avr_register_io_read(avr, PORT_ARGUMENT, read_port, NULL);
    avr_register_io_read(avr, PORT_ARGUMENT_COUNT, read_port, NULL);

    for (int state; (state = avr_run(avr)) != cpu_Done; marked = 0) {
        if (state == cpu_Crashed) return 1;
        if (steps || (markers && marked)) print_state(avr, markers);
    }
    print_state(avr, 1);
    printf("sent %s", sent);
    return 0;
}

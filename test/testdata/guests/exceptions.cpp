// Exceptions, iostreams, containers and std::thread. It ends in std::terminate.
#include <future>
#include <iomanip>
#include <iostream>
#include <map>
#include <stdexcept>
#include <vector>

struct Noisy {
    int depth;
    ~Noisy() { std::cout << "unwound " << depth << '\n'; }
};

static void dive(int depth) {
    Noisy noisy{depth};
    if (depth == 3) throw std::runtime_error("too deep");
    dive(depth + 1);
}

int main() {
    std::map<std::string, int> counts;
    for (std::string word; std::cin >> word;) counts[word]++;
    for (auto &[word, count] : counts) std::cout << std::setw(8) << word << std::setprecision(4) << ' ' << count / 3.0 << '\n';
    try {
        dive(0);
    } catch (const std::exception &e) {
        std::cout << "caught " << e.what() << '\n';
    }
    try {
        std::async(std::launch::async, [] { return std::vector<int>(2).at(5); }).get();
    } catch (const std::out_of_range &) {
        std::cout << "caught from another thread" << std::endl;
    }
    throw 1;
}
